#include "search/nn/matrix.hpp"

#include <oneapi/dnnl/dnnl.h>

#include "base/error.hpp"

extern "C" void omp_set_num_threads(int);

namespace rvscout::nn {
namespace {

void gemm(View& sum, char a_form, const ConstView& a, char b_form, const ConstView& b, float kept = 1) {
  // The other processors are for the simulators, and threads would change the order of the sums.
  omp_set_num_threads(1);
  const Index depth = a_form == 'T' ? a.rows() : a.cols();
  if (dnnl_sgemm(a_form, b_form, sum.rows(), sum.cols(), depth, 1, a.data(), a.outerStride(), b.data(), b.outerStride(),
                 kept, sum.data(), sum.outerStride()) != dnnl_success) {
    throw ToolError("oneDNN cannot multiply matrices on this processor");
  }
}

}  // namespace

void add_product(View sum, const ConstView& a, const ConstView& b) { gemm(sum, 'N', a, 'N', b); }
void set_product_tn(View product, const ConstView& a, const ConstView& b) { gemm(product, 'T', a, 'N', b, 0); }
void add_product_nt(View sum, const ConstView& a, const ConstView& b) { gemm(sum, 'N', a, 'T', b); }

}  // namespace rvscout::nn
