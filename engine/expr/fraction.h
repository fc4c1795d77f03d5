#pragma once

#include <gmpxx.h>

#include <vector>

#include "expr/tape.h"

namespace oddsmith {

/// Says why there is no answer in fractions.
class NoFraction : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The shortest decimal that reads as `value`: 0.1 is 1/10.
mpq_class fraction_of(double value);

/// The terms of a tape that was recorded for fractions, with no rounding.
class Fractions {
 public:
  /// Throws NoFraction if a step is irrational or enormous.
  explicit Fractions(const Tape& tape);

  mpq_class operator()(Term term) const {
    return term.is_literal() ? fraction_of(term.value) : steps_[term.step];
  }

 private:
  std::vector<mpq_class> steps_;
};

}  // namespace oddsmith
