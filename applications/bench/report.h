#pragma once

#include <string>
#include <vector>

namespace bench
{
/// One measurement: named cells, in the order in which they are printed.
class Row
{
public:
  struct Cell
  {
    std::string name, text;
    bool is_number;
  };

  Row &text(const std::string &name, const std::string &value);
  Row &count(const std::string &name, std::size_t value);
  Row &number(const std::string &name, double value);

  /// Adds the error of the timed result, and whether it is within `tolerance`.
  Row &check(double error, double tolerance);

  std::vector<Cell> cells;
  bool has_passed = true;
};

/// Prints rows as they come, as a table or as a JSON array, on rank 0.
class Report
{
public:
  explicit Report(bool json);
  Report(const Report &) = delete;
  Report &operator=(const Report &) = delete;
  ~Report();

  void add(const Row &row);
  unsigned int n_failed_checks() const { return n_failed; }

private:
  void print_json(const Row &row) const;
  void print_table(const Row &row);

  bool json;
  bool is_printing = false;
  unsigned int n_rows = 0, n_failed = 0;
  std::string last_header;
};
} // namespace bench
