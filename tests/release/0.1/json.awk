# Prints a JSON text as lines of path and value, such as "cycles.0.cells 8", or fails if it is no
# JSON. So a check depends neither on the layout nor on keys that a later release adds.

function take(pattern) {
  sub(/^[ \t\r]+/, "", text)
  if (!match(text, "^(" pattern ")"))
    return 0
  token = substr(text, 1, RLENGTH)
  text = substr(text, RLENGTH + 1)
  return 1
}

function need(pattern) {
  if (!take(pattern))
    exit 1
}

function value(path,    n, key) {
  if (take("[{]")) {
    for (n = 0; !take("[}]"); ++n) {
      if (n > 0)
        need(",")
      need(STRING)
      key = substr(token, 2, length(token) - 2)
      need(":")
      value(path "." key)
    }
  } else if (take("[[]")) {
    for (n = 0; !take("[]]"); ++n) {
      if (n > 0)
        need(",")
      value(path "." n)
    }
  } else {
    need(STRING "|-?[0-9]+([.][0-9]+)?([eE][-+]?[0-9]+)?|true|false|null")
    print substr(path, 2), token
  }
}

{ text = text " " $0 }

END {
  STRING = "\"([^\"\\\\]|\\\\.)*\""
  value("")
  exit text ~ /[^ \t\r]/
}
