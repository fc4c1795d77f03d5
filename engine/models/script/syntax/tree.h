#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/error.h"

namespace oddsmith::script {

/// The kinds of node in a syntax tree, each with its children. A part in brackets may be kAbsent.
enum class Syntax : std::uint8_t {
  kAbsent,
  // Expressions.
  kName,           ///< `text`
  kNone,           ///<
  kBool,           ///< `integer`
  kInt,            ///< `integer`
  kFloat,          ///< `real`
  kText,           ///< `text`
  kFormatted,      ///< An f-string: the expressions in it.
  kTuple,          ///< Items, which may be kStar.
  kList,           ///< Items, which may be kStar.
  kSet,            ///< Items, which may be kStar.
  kDict,           ///< kPair or kDoubleStar for each entry.
  kPair,           ///< Key, value.
  kStar,           ///< Operand.
  kDoubleStar,     ///< Operand.
  kUnary,          ///< `text` is the operator. Operand.
  kBinary,         ///< `text` is the operator. Left, right.
  kAnd,            ///< Left, right.
  kOr,             ///< Left, right.
  kCompare,        ///< The first operand, then a kUnary for each link of the chain.
  kConditional,    ///< Test, value if true, value if false.
  kWalrus,         ///< Name, value.
  kCall,           ///< Function, then the arguments, which may be kKeyword, kStar or kDoubleStar.
  kKeyword,        ///< `text` is the name. Value.
  kAttribute,      ///< `text` is the name. Object.
  kIndex,          ///< Object, index.
  kSlice,          ///< [Start], [stop], [step].
  kComprehension,  ///< `text` is "list", "set", "dict" or "generator". Element, then the clauses.
  kForClause,      ///< Target, iterable, then the conditions.
  kLambda,         ///< kParameters, kBlock of one kReturn.
  kParameters,     ///< A kParameter for each.
  kParameter,      ///< `text` is the name, and `integer` a Passing. [Default].
  // Statements. Any expression is one too.
  kBlock,      ///< Statements.
  kAssign,     ///< Targets, then the value.
  kAugmented,  ///< `text` is the operator without `=`. Target, value.
  kIf,         ///< Test, block, block.
  kWhile,      ///< Test, block, block of `else`.
  kFor,        ///< Target, iterable, block, block of `else`.
  kMatch,      ///< Subject, then a kCase for each.
  kCase,       ///< Pattern, [guard], block.
  kBreak,
  kContinue,
  kPass,
  kReturn,    ///< Value, which is kNone if it is left out.
  kAssert,    ///< Test, [message].
  kDelete,    ///< Targets.
  kFunction,  ///< `text` is the name. kParameters, block, then the decorators.
  kImport,    ///< A kAlias for each name.
  kAlias,     ///< `text` is the name bound, or `*`. A kText of its meaning: "random.choice".
  kNonlocal,  ///< Names.
  kGlobal,    ///< Names.
  kClass,     ///< `text` is the name. Its parts.
  /// Valid Python that no game may reach. `text` says so, and what to write instead. Its children
  /// are its parts, so that the names that it reads and binds are known.
  kUnsupported,
};

/// How a parameter takes its argument.
enum class Passing : std::uint8_t { kEither, kByPosition, kByKeyword, kRest, kRestByKeyword };

/// Counts from 1. Columns count characters.
struct SourcePosition {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

struct SyntaxNode {
  Syntax kind = Syntax::kAbsent;
  SourcePosition at;
  std::string text;
  std::int64_t integer = 0;
  double real = 0;
  std::uint32_t height = 1;
  std::vector<SyntaxNode> children;

  bool is(Syntax other) const { return kind == other; }
  bool has_child(Syntax other) const {
    return std::ranges::count(children, other, &SyntaxNode::kind) > 0;
  }
  const SyntaxNode& operator[](std::size_t child) const { return children[child]; }
  std::size_t size() const { return children.size(); }
};

/// The place of `position` in a script that begins at `origin`.
inline Location locate(const Location& origin, SourcePosition position) {
  return origin.at((origin.line > 0 ? origin.line - 1 : 0) + position.line, position.column);
}

}  // namespace oddsmith::script
