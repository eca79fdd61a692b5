# Every output test rests on this comparison.
compare() {
  printf '%b' "$1" >expected
  printf '%b' "$2" >actual
  awk -f "$LOBATTO_SOURCE_DIR/tests/runner/compare.awk" expected actual && verdict=agree || verdict=differ
  printf '"%s" and "%s" %s\n' "$1" "$2" "$verdict"
}

compare 'norm: 62.84968977' 'norm:   62.84969000'
compare 'norm: 62.84968977' 'norm: 62.84970000'
compare 'bounds (1.234, 5.678e+03)' 'bounds (1.235, 5.677e+03)'
compare '1.234' '1.236'
compare '1.5' '1.6'
compare '1e-15' '9e-7'
compare '123456789 DoFs' '123456790 DoFs'
compare '1.000' 'nan'
compare 'ok' 'failed'
compare 'a\nb\n' 'a\n'
compare 'a\n' 'a\nb\n'
compare '' ''
