#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/override.h"
#include "models/script/syntax/tokenizer.h"

namespace oddsmith::script {

/// A cursor over tokens that reads Python's expressions by recursive descent.
class ExpressionParser {
 public:
  ExpressionParser(std::vector<PythonToken> tokens, Location origin)
      : tokens_(std::move(tokens)), origin_(std::move(origin)) {}

 protected:
  /// Counts a level of recursion for as long as the result lives.
  Override<std::size_t> descend();

  const PythonToken& peek(std::size_t ahead = 0) const;
  const PythonToken& take();
  bool sees(std::string_view symbol, std::size_t ahead = 0) const;
  bool accept(std::string_view symbol);
  bool accept(PythonToken::Kind kind);
  void expect(std::string_view symbol);
  [[noreturn]] void fail(SourcePosition at, const std::string& cause) const;
  /// Says that `wanted` belongs where the next token is.
  [[noreturn]] void unexpected(std::string_view wanted) const;

  void attach(SyntaxNode& parent, SyntaxNode child) const;
  template <typename... Children>
  SyntaxNode make(Syntax kind, SourcePosition at, std::string_view text = {},
                  Children&&... children) const {
    SyntaxNode node{.kind = kind, .at = at, .text = std::string(text)};
    (attach(node, std::forward<Children>(children)), ...);
    return node;
  }

  bool sees_expression() const;
  SyntaxNode name();
  SyntaxNode expression();
  /// An expression that may be starred, or bind a name with `:=`.
  SyntaxNode item();
  /// Items with commas between, which make a tuple; or a `yield`.
  SyntaxNode items();
  /// What stands between `for` and `in`.
  SyntaxNode targets();
  /// The pattern of a `case`, read as an expression.
  SyntaxNode pattern();
  /// Up to and with `closing`.
  SyntaxNode parameters(std::string_view closing);
  /// After the opening bracket.
  void arguments(SyntaxNode& call);
  /// Requires something that can be assigned to.
  void check_target(const SyntaxNode& target) const;

  std::size_t next_ = 0;

 private:
  SyntaxNode sequence(SyntaxNode (ExpressionParser::*read)());
  SyntaxNode target();
  SyntaxNode pattern_item();
  SyntaxNode disjunction();
  SyntaxNode conjunction();
  SyntaxNode inversion();
  SyntaxNode comparison();
  SyntaxNode binary(int least_precedence);
  SyntaxNode unary();
  SyntaxNode primary();
  SyntaxNode subscript();
  SyntaxNode atom();
  SyntaxNode number();
  SyntaxNode texts();
  SyntaxNode bracketed(Syntax kind, SourcePosition at, std::string_view closing);
  SyntaxNode entry();
  bool sees_clause() const { return sees("for") || (sees("async") && sees("for", 1)); }
  SyntaxNode comprehension(std::string_view makes, SyntaxNode element);

  std::vector<PythonToken> tokens_;
  Location origin_;
  std::size_t depth_ = 0;
  bool in_pattern_ = false;
};

}  // namespace oddsmith::script
