#pragma once

#include <cstddef>
#include <functional>

namespace lobatto::internal
{
/// Rows of equal length that pass between several ranks and their host, a piece at a time. A rank
/// counts its own rows, in ascending order. The host counts those of all its ranks, one rank after
/// the other, and gets to them in any order.
struct RowStream
{
  /// Of this rank.
  std::size_t n_rows;
  std::size_t row_bytes;
  /// Writes `count` rows on the side that sends.
  std::function<void(std::size_t first, std::size_t count, void *rows)> fill;
  std::function<void(std::size_t first, std::size_t count, const void *rows)> take;
};

/// For rows of `width` items.
template <typename T, typename Fill, typename Take>
RowStream rows_of_type(const std::size_t n_rows, const std::size_t width, const Fill &fill,
                       const Take &take)
{
  return {n_rows, sizeof(T) * width,
          [fill](const std::size_t first, const std::size_t count, void *rows) {
            fill(first, count, static_cast<T *>(rows));
          },
          [take](const std::size_t first, const std::size_t count, const void *rows) {
            take(first, count, static_cast<const T *>(rows));
          }};
}
} // namespace lobatto::internal
