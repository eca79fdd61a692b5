# The order is at least the degree plus 1/2, also at even degrees.
for degree in 1 2; do
  $LAUNCH tutorial-vortex $degree
done
