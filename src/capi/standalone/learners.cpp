// The library's stand-ins for the two files that would bring in oneDNN and LIBLINEAR. Those need
// the shared C++ library, and oneDNN would also change the number of the simulator's OpenMP threads.
#include "base/error.hpp"
#include "search/baselines/comparators.hpp"
#include "search/nn/matrix.hpp"

namespace rvscout {

void nn::add_product(View sum, const ConstView& a, const ConstView& b) { sum.noalias() += a * b; }
void nn::set_product_tn(View product, const ConstView& a, const ConstView& b) { product.noalias() = a.transpose() * b; }
void nn::add_product_nt(View sum, const ConstView& a, const ConstView& b) { sum.noalias() += a * b.transpose(); }

std::unique_ptr<Strategy> make_svm(const Surroundings& /*surroundings*/, u64 /*seed*/) {
  throw InputError("the strategy `svm` is in the rvscout command, but not in this library");
}

}  // namespace rvscout
