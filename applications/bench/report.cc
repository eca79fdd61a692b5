#include "report.h"

#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace bench
{
Row &Row::text(const std::string &name, const std::string &value)
{
  cells.push_back({name, value, false});
  return *this;
}

Row &Row::count(const std::string &name, const std::size_t value)
{
  cells.push_back({name, std::to_string(value), true});
  return *this;
}

Row &Row::number(const std::string &name, const double value)
{
  std::ostringstream digits;
  digits << std::setprecision(4) << value;
  cells.push_back({name, digits.str(), std::isfinite(value)});
  return *this;
}

Row &Row::check(const double error, const double tolerance)
{
  has_passed = error <= tolerance;
  return number("error", error).text("check", has_passed ? "ok" : "FAILED");
}

Report::Report(const bool json) : json(json)
{
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  is_printing = rank == 0;
}

Report::~Report()
{
  if (is_printing && json)
    std::cout << (n_rows == 0 ? "[" : "") << "\n]" << std::endl;
}

void Report::add(const Row &row)
{
  if (is_printing && json)
    print_json(row);
  else if (is_printing)
    print_table(row);
  std::cout.flush();
  ++n_rows;
  n_failed += row.has_passed ? 0 : 1;
}

void Report::print_json(const Row &row) const
{
  const char *separator = n_rows == 0 ? "[\n{" : ",\n{";
  for (const auto &[name, text, is_number] : row.cells) {
    std::cout << separator << std::quoted(name) << ": ";
    if (is_number)
      std::cout << text;
    else
      std::cout << std::quoted(text);
    separator = ", ";
  }
  std::cout << '}';
}

void Report::print_table(const Row &row)
{
  std::ostringstream caption, header, line;
  for (const auto &[name, text, is_number] : row.cells)
    if (name == "device" || name == "ranks")
      caption << name << ": " << text << "  ";
    else {
      const std::size_t least_width = name == "kernel" || name == "mesh" ? 16 : 9;
      const auto width = static_cast<int>(std::max({name.size(), text.size(), least_width}));
      header << std::setw(width) << name << ' ';
      line << std::setw(width) << text << ' ';
    }
  const std::string full_header = caption.str() + '\n' + header.str();
  if (full_header != last_header)
    std::cout << (n_rows > 0 ? "\n" : "") << full_header << '\n';
  last_header = full_header;
  std::cout << line.str() << '\n';
}
} // namespace bench
