#pragma once

#include <exception>

#include "routing/fabric/diagnostic.hpp"

namespace lanewise {

// Ends the reading of an input. It never leaves a reader: `catching` makes it a Result.
struct Unreadable : std::exception {
  explicit Unreadable(Diagnostics found) : problems(std::move(found)) {}
  Diagnostics problems;
};

[[noreturn]] inline void refuse_input(Diagnostic problem) {
  throw Unreadable({std::move(problem)});
}

template <class Read>
auto catching(Read&& read) -> Result<decltype(read())> {
  try {
    return read();
  } catch (Unreadable& unreadable) {
    return std::unexpected(std::move(unreadable.problems));
  }
}

// The opposite. Problems that name no place get `where`.
template <class T>
T or_refuse(Result<T> result, std::string_view where) {
  if (result) return std::move(*result);
  for (Diagnostic& problem : result.error()) {
    if (problem.where.empty()) problem.where = where;
  }
  throw Unreadable(std::move(result.error()));
}

}  // namespace lanewise
