# awk -f compare.awk EXPECTED ACTUAL: the status is 0 if the two files agree.
#
# Words and integers must be equal, and the amount of blank space is free. Other numbers agree to
# 1e-7, relative, or to one unit in their last place if they have four digits or more.

function abs(x) { return x < 0 ? -x : x }

function tolerance(number,    parts, digits, last_place) {
  split(number, parts, /[eE]/)
  split(parts[1], digits, /\./)
  last_place = 10 ^ (parts[2] - length(digits[2]))
  return 1e-7 * abs(number + 0) + (last_place <= 1e-3 * abs(number + 0) ? 1.01 * last_place : 0)
}

function words_agree(wanted, got) {
  if (wanted "" == got "")
    return 1
  if (wanted !~ NUMBER || got !~ NUMBER || (wanted got) !~ /[.eE]/)
    return 0
  return abs(wanted - got) <= (wanted ~ /[.eE]/ ? tolerance(wanted) : 1e-7 * abs(wanted + 0))
}

function split_words(line, words) {
  gsub(/[][(){},:;=]/, " & ", line)
  return split(line, words, " ")
}

function lines_agree(wanted_line, got_line,    wanted, got, n, i) {
  n = split_words(wanted_line, wanted)
  if (n != split_words(got_line, got))
    return 0
  for (i = 1; i <= n; ++i)
    if (!words_agree(wanted[i], got[i]))
      return 0
  return 1
}

BEGIN {
  NUMBER = "^[-+]?[0-9]+(\\.[0-9]*)?([eE][-+]?[0-9]+)?$"
  while ((getline wanted_line < ARGV[1]) > 0) {
    ++n_lines
    if ((getline got_line < ARGV[2]) <= 0 || !lines_agree(wanted_line, got_line))
      exit 1
  }
  exit n_lines == 0 || (getline got_line < ARGV[2]) > 0
}
