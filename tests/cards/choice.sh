# automatic() takes a GPU only if it can run there, and says once why it passes one over.
# shellcheck source=tests/cards/common.sh
source "$LOBATTO_SOURCE_DIR/tests/cards/common.sh"

rank=OMPI_COMM_WORLD_LOCAL_RANK
mixed="K80 37 fine A 80 fine B 80 fine"
cases=(
  "No card:" FAKE_CARDS= automatic cuda
  "A card that works:" FAKE_CARDS="T4 75 fine" automatic cuda 1
  "A card newer than the toolkit:" FAKE_CARDS="Future 990 fine" automatic
  "A card older than the toolkit:" FAKE_CARDS="K80 37 fine" automatic automatic cuda 0
  "A driver older than the toolkit:" FAKE_DRIVER=11080 FAKE_CARDS="A100 80 fine" automatic automatic cuda
  "A driver that does not match its kernel module:" FAKE_DRIVER=-803 FAKE_CARDS="A100 80 fine" automatic
  "Cards that refuse:" FAKE_CARDS="A 80 prohibited B 80 busy C 80 rejecting" automatic 2
  "The CPU by request:" LOBATTO_DEVICE=cpu FAKE_CARDS="K80 37 fine" automatic
  "A GPU by request:" LOBATTO_DEVICE=cuda FAKE_CARDS="K80 37 fine" automatic
  "Rank 0 of a node:" "$rank=0" FAKE_CARDS="$mixed" automatic
  "Rank 1:" "$rank=1" FAKE_CARDS="$mixed" automatic
  "Rank 2:" "$rank=2" FAKE_CARDS="$mixed" automatic
  "Rank 1, whose card is busy:" "$rank=1" FAKE_CARDS="A 80 fine B 80 busy" automatic
)
# The toolkit's version and its oldest card depend on the build.
on_fake_driver "${cases[@]}" |
  sed -E 's/CUDA [0-9.]+ (compiles|or later)/CUDA X \1/g; s/for [0-9.]+ and later/for Y and later/g'
