#pragma once

#include "settings.h"

namespace solve
{
/// Refuses a problem that cannot fit, before its memory is taken.
class SizeLimit
{
public:
  /// Collective.
  SizeLimit(const Settings &settings, bool solves_on_gpu);

  /// `origin` says how the cells come about, as in "Refining 30 times".
  void require_room_for(double n_cells, const std::string &origin) const;

private:
  double dofs_per_cell;
  double bytes_per_cell;
  /// Of all nodes together.
  double available_bytes;
};
} // namespace solve
