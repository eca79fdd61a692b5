#include "cusparse_product.h"

#ifdef LOBATTO_BENCH_WITH_CUSPARSE
#include <cuda_runtime_api.h>
#include <cusparse.h>
#endif

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace bench
{
#ifdef LOBATTO_BENCH_WITH_CUSPARSE
namespace
{
void check(const cudaError_t status)
{
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA failed: ") + cudaGetErrorString(status));
}

void check(const cusparseStatus_t status)
{
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuSPARSE failed: ") + cusparseGetErrorString(status));
}

std::shared_ptr<void> allocate(const std::size_t bytes)
{
  void *memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

template <typename T>
std::shared_ptr<void> upload(const std::vector<T> &host)
{
  auto memory = allocate(sizeof(T) * host.size());
  check(cudaMemcpy(memory.get(), host.data(), sizeof(T) * host.size(), cudaMemcpyHostToDevice));
  return memory;
}

/// The handle that `create` writes to its first argument.
template <typename Handle, typename... Parameters, typename Destroy, typename... Arguments>
std::shared_ptr<Handle> make(cusparseStatus_t (*create)(Handle **, Parameters...), Destroy destroy,
                             Arguments... arguments)
{
  Handle *handle = nullptr;
  check(create(&handle, arguments...));
  return {handle, destroy};
}
} // namespace

template <typename Number>
std::optional<double> time_cusparse(const Stopwatch &stopwatch,
                                    const lobatto::CsrArrays<Number, int> &matrix, const Number *x,
                                    Number *y)
{
  if (matrix.block_height * matrix.block_width > 1)
    return std::nullopt;
  constexpr cudaDataType type = sizeof(Number) == sizeof(double) ? CUDA_R_64F : CUDA_R_32F;
  const std::size_t m = matrix.row_starts.size() - 1, n = matrix.n_columns;
  cudaPointerAttributes place{};
  check(cudaPointerGetAttributes(&place, x));
  if (place.type == cudaMemoryTypeDevice)
    check(cudaSetDevice(place.device));
  const auto starts = upload(matrix.row_starts), columns = upload(matrix.columns),
             values = upload(matrix.values);
  const auto library = make(cusparseCreate, cusparseDestroy);
  const auto src =
      make(cusparseCreateDnVec, cusparseDestroyDnVec, n, const_cast<Number *>(x), type);
  const auto dst = make(cusparseCreateDnVec, cusparseDestroyDnVec, m, y, type);
  const Number one = 1, zero = 0;

  std::vector<double> seconds;
  for (const cusparseSpMVAlg_t algorithm : {CUSPARSE_SPMV_CSR_ALG2, CUSPARSE_SPMV_CSR_ALG1}) {
    const auto csr = make(cusparseCreateCsr, cusparseDestroySpMat, m, n, matrix.columns.size(),
                          starts.get(), columns.get(), values.get(), CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type);
    const auto call = [&](const auto function, auto *last_argument) {
      check(function(library.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, csr.get(), src.get(),
                     &zero, dst.get(), type, algorithm, last_argument));
    };
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    const auto workspace = allocate(bytes);
#if CUDART_VERSION >= 12040
    call(cusparseSpMV_preprocess, workspace.get());
#endif
    seconds.push_back(stopwatch.median([&] { call(cusparseSpMV, workspace.get()); },
                                       [] { check(cudaStreamSynchronize(nullptr)); }));
  }
  return *std::min_element(seconds.begin(), seconds.end());
}
#else
template <typename Number>
std::optional<double> time_cusparse(const Stopwatch & /*stopwatch*/,
                                    const lobatto::CsrArrays<Number, int> & /*matrix*/,
                                    const Number * /*x*/, Number * /*y*/)
{
  return std::nullopt;
}
#endif

template std::optional<double>
time_cusparse(const Stopwatch &, const lobatto::CsrArrays<float, int> &, const float *, float *);
template std::optional<double>
time_cusparse(const Stopwatch &, const lobatto::CsrArrays<double, int> &, const double *, double *);
} // namespace bench
