// Row-major float matrices, and their products.
#pragma once

#include <Eigen/Core>

namespace rvscout::nn {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using View = Eigen::Ref<Matrix>;
using ConstView = Eigen::Ref<const Matrix>;
using Vector = Eigen::VectorXf;
using Index = Eigen::Index;

// These go through oneDNN, which picks its vector instructions at run time.
void add_product(View sum, const ConstView& a, const ConstView& b);         // a b
void set_product_tn(View product, const ConstView& a, const ConstView& b);  // a' b
void add_product_nt(View sum, const ConstView& a, const ConstView& b);      // a b'

}  // namespace rvscout::nn
