#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace lanewise {

template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, T value = {})
      : columns_(columns), cells_(rows * columns, value) {}

  std::span<T> operator[](std::size_t row) { return {cells_.data() + row * columns_, columns_}; }
  std::span<const T> operator[](std::size_t row) const {
    return {cells_.data() + row * columns_, columns_};
  }
  [[nodiscard]] std::span<const T> cells() const { return cells_; }
  bool operator==(const Matrix&) const = default;

 private:
  std::size_t columns_ = 0;
  std::vector<T> cells_;
};

}  // namespace lanewise
