#include "models/die.h"
#include "models/script/library/library.h"
#include "models/script/library/operators.h"
#include "models/script/values/representation.h"

namespace oddsmith::script {
namespace {

void note_chance(const LibraryCall& call) {
  ++call.out.effects;
  if (call.out.in_game) return;
  call.out.types.refuse(
      "the game reads a constant that is drawn at the top level; move this line into the game's "
      "function");
}

std::string short_name(const LibraryCall& call) {
  return call.name.substr(call.name.find('.') + 1);
}

/// `label` is what a trace calls the draw.
Expression draw(const LibraryCall& call, Action action, WordList operands, const std::string& label,
                std::size_t die = 0) {
  note_chance(call);
  const bool is_real = action == Action::kDrawUniform || action == Action::kDrawNormal ||
                       action == Action::kDrawExponential;
  return call.out.produce(action, is_real ? program::real_type() : program::int_type(),
                          std::move(operands), die, [&](const Expression& drawn) {
                            return call.out.caption(label + " gives {}",
                                                    is_real ? floating(drawn) : integer(drawn));
                          });
}

Expression draw_int(const LibraryCall& call, Expression low, Expression high) {
  return draw(call, Action::kDrawInt, {std::move(low), std::move(high)}, short_name(call));
}

/// The options of a draw or a choice, in a list or else a range.
Operand as_options(const LibraryCall& call, const Operand& given) {
  Emitter& out = call.out;
  if (is_range(given)) return given;
  if (given.type.is(kTupleKind)) return sequence_of(out, items_of(given), Shell::kTuple, "options");
  if (out.types.is_sequence(given.type)) return out.hold(given);
  if (call.name != "oddsmith.choose" && (given.transient || given.type.is(kContainerKind))) {
    out.fail(fmt::format("TypeError: `{}` needs a list; wrap this in `list(...)`", call.name));
  }
  return collected(out, given, Shell::kTuple, "options");
}

/// Draws or chooses a position by `action`, and gives the option there.
Operand pick(const LibraryCall& call, const Operand& options, Action action, WordList operands) {
  Emitter& out = call.out;
  if (options.transient) {
    const WordList& range = options.transient->range;
    const bool is_plain = int_value(range[0]) == 0 && int_value(range[2]) == 1;
    return options.transient->at(draw(call, action, std::move(operands),
                                      is_plain ? short_name(call) : "the position in the range"));
  }
  note_chance(call);
  const auto tell = [&](const Expression& position) {
    program::Caption caption = out.caption("{}", tuple_of({options, integer(position)}));
    caption.format = [types = &out.types, type = options.type,
                      verb = action == Action::kChoose ? "" : short_name(call) + " gives "](
                         std::span<const program::Datum> data) {
      const auto picked = static_cast<std::size_t>(data[1].integer);
      if (picked >= data[0].records.size()) return fmt::format("{}option {}", verb, picked);
      return verb + representation(*types, (*types)[type].element, data[0].records[picked]);
    };
    return caption;
  };
  return out.hold(
      item_at(out, options,
              integer(out.produce(action, program::int_type(), std::move(operands), 0, tell))));
}

Operand pick_evenly(const LibraryCall& call, const Operand& options) {
  const Expression length = length_of(call.out, options);
  call.out.require(length, "IndexError: there is nothing to choose from");
  return pick(call, options, Action::kDrawInt, {int_literal(0), plus(length, -1)});
}

Expression weights_from_sums(Emitter& out, const Operand& sums) {
  const Operand weights = new_container(out, Shell::kList, "differences");
  const Expression last = out.variable(real_literal(0));
  iterable(out, sums).each(
      [&](const Operand& item) {
        const Expression sum = out.hold(out.real(item, "a weight must be a number"));
        append(out, weights, floating(op(Operation::kSubtract, sum, last)));
        out.assign(last, sum);
      },
      false);
  return weights.reference();
}

Operand choices(LibraryCall& call) {
  Emitter& out = call.out;
  const std::optional<Operand> count = call.take("k");
  const std::optional<Operand> sums = call.take("cum_weights");
  const std::vector<Operand> given = call.bind({"population", "weights"}, 1);
  const Operand options = as_options(call, given[0]);
  const Expression times = count ? out.hold(call.whole(*count)) : int_literal(1);
  Expression weights;
  if (sums && !given[1].type.is(kNoneKind))
    out.fail("TypeError: give `weights` or `cum_weights`, not both");
  if (sums || !given[1].type.is(kNoneKind)) {
    weights = out.hold(sums ? weights_from_sums(out, *sums)
                            : real_list(out, given[1], "weights", "a weight must be a number"));
    out.require(op(Operation::kEqual, op(Operation::kLength, weights), length_of(out, options)),
                "ValueError: the number of weights differs from the number of options");
  }
  const auto one = [&] {
    return weights ? pick(call, options, Action::kDrawWeighted, {weights})
                   : pick_evenly(call, options);
  };
  if (call.first_item_only && int_value(times) == 1) return tuple_of({one()});
  Operand result = new_container(out, Shell::kList, "drawn");
  out.count_up(int_literal(0), times, [&](const Expression&) { append(out, result, one()); });
  return result;
}

Operand sample(LibraryCall& call) {
  Emitter& out = call.out;
  const std::optional<Operand> counts = call.take("counts");
  const std::vector<Operand> given = call.bind({"population", "k"}, 2);
  const Operand options = as_options(call, given[0]);
  const Expression size = out.hold(call.whole(given[1]));
  Operand result = new_container(out, Shell::kList, "sample");
  if (!counts && out.types.chooses) {
    // A copy of a shuffled list, card by card, would show its order.
    iterable(out, options).each([&](const Operand& item) { append(out, result, item); }, true);
  } else if (!counts) {
    extend(out, result, options);
  } else {
    const Transient copies = indexable(out, *counts, "counts");
    out.require(op(Operation::kEqual, copies.length, length_of(out, options)),
                "ValueError: the number of counts differs from the number of options");
    out.count_up(int_literal(0), copies.length, [&](const Expression& i) {
      out.count_up(int_literal(0), out.hold(call.whole(copies.at(i))), [&](const Expression&) {
        append(out, result, item_at(out, options, integer(i)));
      });
    });
  }
  out.require(op(Operation::kAnd, is_zero(is_negative(size)),
                 op(Operation::kLessEqual, size, length_of(out, result))),
              "ValueError: the sample is larger than the list, or negative");
  note_chance(call);
  out.types.raise(out.types.shuffles);
  const Expression population = out.hold(length_of(out, result));
  out.act(Action::kSample, {result.reference(), size});
  if (out.types.chooses && !out.types[result.type].is_pile) {
    // A hand is dealt, and so seen by a choice. A sample of the whole list is only a shuffle.
    const Expression dealt =
        op(Operation::kSelect, op(Operation::kLess, size, population), size, int_literal(0));
    out.count_up(int_literal(0), out.hold(dealt), [&](const Expression& i) {
      set_item(out, result, integer(i), item_at(out, result, integer(i)));
    });
  }
  return result;
}

Operand shuffle(LibraryCall& call) {
  Emitter& out = call.out;
  const Operand list =
      out.expect(call.only_argument(), kContainerKind, "`random.shuffle` needs a list");
  if (out.types[list.type].shell != Shell::kList)
    out.fail("TypeError: `random.shuffle` needs a list; make one with `list(...)`");
  note_chance(call);
  out.types.raise(out.types.shuffles);
  out.types.raise(out.types[list.type].varies);
  out.act(Action::kShuffle, {list.reference()});
  return none();
}

Operand randint(LibraryCall& call) {
  const std::vector<Operand> given = call.bind({"a", "b"}, 2);
  return integer(draw_int(call, call.whole(given[0]), call.whole(given[1])));
}

Operand randrange(LibraryCall& call) {
  const std::vector<Operand> given = call.bind({"start", "stop", "step"}, 1);
  const Expression first = call.whole(given[0]);
  if (given[1].type.is(kNoneKind)) return integer(draw_int(call, int_literal(0), plus(first, -1)));
  if (given[2].type.is(kNoneKind))
    return integer(draw_int(call, first, plus(call.whole(given[1]), -1)));
  return pick_evenly(call, transient_operand(range_of(call.out, first, call.whole(given[1]),
                                                      call.whole(given[2]))));
}

Operand uniform(LibraryCall& call) {
  const std::vector<Operand> given = call.bind({"a", "b"}, 2);
  const Operand low = call.out.share(given[0]);
  const Expression width = call.out.hold(call.real(binary_operation(call.out, "-", given[1], low)));
  return floating(
      op(Operation::kAdd, call.real(low),
         op(Operation::kMultiply, width, draw(call, Action::kDrawUniform, {}, "random"))));
}

/// By the very steps of CPython's `random.triangular`.
Operand triangular(LibraryCall& call) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"low", "high", "mode"}, 0);
  const auto real_or = [&](std::size_t i, double usual) {
    return out.hold(given[i].type.is(kNoneKind) ? real_literal(usual) : call.real(given[i]));
  };
  const Expression low = real_or(0, 0);
  const Expression high = real_or(1, 1);
  const Expression u = draw(call, Action::kDrawUniform, {}, "random");
  const auto minus = [](const Expression& a, const Expression& b) {
    return op(Operation::kSubtract, a, b);
  };
  const auto toward = [&](const Expression& from, const Expression& to, const Expression& a,
                          const Expression& b) {
    return op(Operation::kAdd, from,
              op(Operation::kMultiply, minus(to, from),
                 op(Operation::kSqrt, op(Operation::kMultiply, a, b))));
  };
  return out.select(
      op(Operation::kEqual, low, high), [&] { return floating(low); },
      [&] {
        const Expression one = real_literal(1);
        const Expression peak =
            given[2].type.is(kNoneKind)
                ? real_literal(0.5)
                : out.hold(
                      op(Operation::kDivide, minus(call.real(given[2]), low), minus(high, low)));
        return floating(op(Operation::kSelect, op(Operation::kLess, peak, u),
                           toward(high, low, minus(one, u), minus(one, peak)),
                           toward(low, high, u, peak)));
      });
}

Operand random_bits(LibraryCall& call) {
  const Expression values =
      op(Operation::kShiftLeft, int_literal(1), call.whole(call.only_argument()));
  return integer(draw_int(call, int_literal(0), plus(values, -1)));
}

Operand binomial(LibraryCall& call) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"n", "p"}, 0);
  const Expression tries =
      given[0].type.is(kNoneKind) ? int_literal(1) : out.hold(call.whole(given[0]));
  const Expression chance =
      given[1].type.is(kNoneKind) ? real_literal(0.5) : out.hold(call.real(given[1]));
  const Expression is_chance =
      op(Operation::kAnd, op(Operation::kLessEqual, real_literal(0), chance),
         op(Operation::kLessEqual, chance, real_literal(1)));
  out.require(op(Operation::kAnd, is_zero(is_negative(tries)), is_chance),
              "ValueError: `n` must be 0 or more, and `p` from 0 to 1");
  const Expression hits = out.variable(int_literal(0));
  out.count_up(int_literal(0), tries, [&](const Expression&) {
    out.act(Action::kPass);
    out.assign(hits,
               op(Operation::kAdd, hits,
                  op(Operation::kLess, draw(call, Action::kDrawUniform, {}, "random"), chance)));
  });
  return integer(hits);
}

Operand normal(LibraryCall& call) {
  const std::vector<Operand> given = call.bind({"mu", "sigma"}, 0);
  const Expression mean = given[0].type.is(kNoneKind) ? real_literal(0) : call.real(given[0]);
  const Expression spread = given[1].type.is(kNoneKind) ? real_literal(1) : call.real(given[1]);
  const Expression value = op(
      Operation::kAdd, mean,
      op(Operation::kMultiply, draw(call, Action::kDrawNormal, {}, "the standard normal"), spread));
  return floating(call.name == "random.lognormvariate" ? op(Operation::kExp, value) : value);
}

Operand exponential(LibraryCall& call) {
  const Operand rate = call.bind({"lambd"}, 0)[0];
  const Expression divisor = rate.type.is(kNoneKind) ? real_literal(1) : call.real(rate);
  return floating(op(Operation::kDivide,
                     draw(call, Action::kDrawExponential, {}, "the standard exponential"),
                     divisor));
}

Operand roll(LibraryCall& call) {
  Emitter& out = call.out;
  const Operand notation =
      out.expect(call.bind({"dice"}, 1)[0], kTextKind, "`roll` needs text such as \"2d6\"");
  return for_each_text(out, notation, [&](const std::string& text) {
    std::vector<program::FaceSource>& dice = out.builder().program().dice;
    if (out.writing()) {
      dice.push_back(
          {[die = std::make_shared<const Die>(text, out.types.location())](
               Tape& tape, Variables, std::vector<std::int64_t>& pips, std::vector<Term>& chances) {
            std::vector<Face> faces;
            die->faces(tape, faces);
            pips.clear();
            chances.clear();
            for (const Face& face : faces) {
              pips.push_back(face.pips);
              chances.push_back(face.chance);
            }
          }});
    }
    return integer(draw(call, Action::kDrawFace, {}, text, dice.size() - 1));
  });
}

Operand dice(LibraryCall& call) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"count", "sides"}, 2);
  const Expression count = out.hold(call.whole(given[0]));
  const Expression sides = out.hold(call.whole(given[1]));
  out.require(is_zero(is_negative(count)), "ValueError: the number of dice must be 0 or more");
  Operand pool = new_container(out, Shell::kList, "dice");
  out.count_up(int_literal(0), count, [&](const Expression&) {
    const Expression pips = draw(call, Action::kDrawInt, {int_literal(1), sides}, "a die");
    const auto is_no_lower = [&](const Operand& other) {
      return precedes(out, integer(pips), other, Ordering::kLessOrEqual);
    };
    insert(out, pool, partition_point(out, pool, is_no_lower), integer(pips));
  });
  return pool;
}

Operand choose(LibraryCall& call) {
  Emitter& out = call.out;
  const std::vector<Operand> given = call.bind({"options", "opponent"}, 1);
  const Expression opponent = out.hold(truth(out, given[1]));
  Operand options = as_options(call, given[0]);
  if (options.transient || out.types.shuffles) {
    // The player sees the options, even if they come from a shuffled list.
    const Transient items = iterable(out, options);
    options = new_container(out, Shell::kTuple, "seen");
    items.each([&](const Operand& item) { append(out, options, item); }, false);
  }
  const Expression length = length_of(out, options);
  out.require(length, "IndexError: there is nothing to choose from");
  out.types.raise(out.types.chooses);
  if (!out.first_choice) out.first_choice = out.types.location();
  return pick(call, options, Action::kChoose, {length, opponent});
}

}  // namespace

const FunctionTable& chance_functions() {
  static const FunctionTable table{
      {"oddsmith.choose", choose},
      {"oddsmith.dice", dice},
      {"oddsmith.roll", roll},
      {"random.binomialvariate", binomial},
      {"random.choice",
       [](LibraryCall& call) {
         return pick_evenly(call, as_options(call, call.bind({"seq"}, 1)[0]));
       }},
      {"random.choices", choices},
      {"random.expovariate", exponential},
      {"random.gauss", normal},
      {"random.getrandbits", random_bits},
      {"random.lognormvariate", normal},
      {"random.normalvariate", normal},
      {"random.randint", randint},
      {"random.random",
       [](LibraryCall& call) {
         call.bind({}, 0);
         return floating(draw(call, Action::kDrawUniform, {}, "random"));
       }},
      {"random.randrange", randrange},
      {"random.sample", sample},
      {"random.seed", [](LibraryCall&) { return none(); }},
      {"random.shuffle", shuffle},
      {"random.triangular", triangular},
      {"random.uniform", uniform},
  };
  return table;
}

}  // namespace oddsmith::script
