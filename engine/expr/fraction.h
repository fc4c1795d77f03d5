#pragma once

#include <gmpxx.h>

#include <exception>
#include <vector>

#include "expr/tape.h"

namespace oddsmith {

/// Says why there is no answer in fractions.
class NoFraction : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The terms of a tape that was recorded for fractions, with no rounding.
class Fractions {
 public:
  /// Throws NoFraction if the steps are enormous together.
  explicit Fractions(const Tape& tape);

  /// Throws NoFraction if the term is irrational or enormous. A step that only decides a guard may
  /// be.
  mpq_class operator()(Term term) const;

 private:
  std::vector<mpq_class> steps_;
  std::vector<std::exception_ptr> failures_;  ///< By step.
};

}  // namespace oddsmith
