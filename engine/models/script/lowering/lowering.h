#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/script/library/library.h"
#include "models/script/lowering/compile.h"
#include "models/script/lowering/variables.h"

namespace oddsmith::script {

/// A function of the script with the scope that made it, or else a name from a module.
struct FunctionValue {
  const SyntaxNode* code = nullptr;
  std::uint32_t scope = 0;
  std::string library_name;

  auto operator<=>(const FunctionValue&) const = default;
};

/// What one pass over a script hands on to the next.
struct Inference {
  std::shared_ptr<TypeTable> types;
  Measured measured;
  std::map<Site, BackEdges> back_edges;
  VariableTable variables;
  std::map<FunctionValue, std::uint32_t> function_ids;
  std::vector<FunctionValue> functions;
};

/// One pass over a script's syntax: statements.cpp, expressions.cpp and calls.cpp.
///
/// What Python would raise an error for becomes an error in play, since it may never be reached.
/// What Python would do but we cannot is refused.
class LoweringPass {
 public:
  LoweringPass(Emitter& out, Inference& known, const ScriptSource& source,
               ScriptParameters& parameters, const ScriptParameters::Fractions& fractions)
      : out_(out),
        types_(out.types),
        known_(known),
        source_(source),
        parameters_(parameters),
        fractions_(fractions) {}

  void run();
  const std::vector<Settable>& settable() const { return settable_; }

 private:
  struct LoopLabels {
    Emitter::Label done = 0;
    Emitter::Label next = 0;
  };
  /// An inlined call in progress.
  struct Activation {
    const SyntaxNode* code = nullptr;
    std::function<void(const Operand&)> give_back;
    const Activation* caller = nullptr;
    std::size_t depth = 0;
  };

  Override<Site> standing_at(const SyntaxNode& node) {
    return {types_.site, {types_.site.chain, &node}};
  }

  // statements.cpp
  void execute(const SyntaxNode& node);
  void execute_return(const SyntaxNode& node);
  void execute_while(const SyntaxNode& node);
  void execute_for(const SyntaxNode& node);
  void execute_pass(const SyntaxNode& body, Emitter::Label done);
  void execute_match(const SyntaxNode& node);
  Expression matches(const SyntaxNode& pattern, const Operand& subject);
  void execute_augmented(const SyntaxNode& node);
  void execute_delete(const SyntaxNode& target);
  void execute_import(const SyntaxNode& node);
  void assign(const SyntaxNode& target, const Operand& value);
  void unpack(const SyntaxNode& targets, const Operand& value);
  void bind_name(std::uint32_t scope, const std::string& name, const Operand& value);
  /// The value that the config gives instead of `usual`, or else that.
  std::optional<Operand> parameter(const std::string& name, const std::optional<Operand>& usual);

  // expressions.cpp
  Operand evaluate(const SyntaxNode& node);
  /// Evaluates one more operand, and keeps the earlier ones as they were.
  void evaluate_next(std::vector<Operand>& operands, const SyntaxNode& node);
  Expression test(const SyntaxNode& node);
  /// Evaluates an argument of `print`, which may build text.
  void evaluate_for_effects(const SyntaxNode& node);
  Operand look_up(const std::string& name);
  Operand conditional(const SyntaxNode& node);
  Operand logical(const SyntaxNode& node);
  Expression compare_from(const SyntaxNode& chain, std::size_t link, Operand left);
  Operand display(const SyntaxNode& node);
  Operand dict_display(const SyntaxNode& node);
  Operand subscript(const SyntaxNode& node);
  /// Adds the index of a kIndex, or the three bounds of its slice.
  void evaluate_index(std::vector<Operand>& operands, const SyntaxNode& index);
  Transient generator(const SyntaxNode& node, bool for_effects = false);
  void generate(const SyntaxNode& node, std::size_t clause, const Transient& items, bool any_order,
                const Emitter::Code& element);
  Operand comprehension(const SyntaxNode& node);

  // calls.cpp
  Operand function_operand(const FunctionValue& function);
  Operand library_value(const std::string& name);
  Operand define(const SyntaxNode& code);
  Operand attribute(const Operand& object, const std::string& name);
  Operand evaluate_call(const SyntaxNode& node, bool first_item_only = false);
  /// The arguments that `*items` gives to a call of `function` which has so many others.
  std::vector<Operand> spread(const Operand& function, const Operand& items, std::size_t others);
  Operand call(const Operand& function, const ArgumentList& arguments,
               bool first_item_only = false);
  LibraryCall library_call(const std::string& name, const ArgumentList& arguments);
  Operand call_library(const std::string& name, const ArgumentList& arguments,
                       bool first_item_only);
  std::vector<Operand> match_arguments(const FunctionValue& function,
                                       const ArgumentList& arguments);
  std::optional<Operand> default_of(const FunctionValue& function, const SyntaxNode& parameter);
  void inline_body(std::uint32_t function, const std::vector<Operand>& arguments,
                   const std::function<void(const Operand&)>& give_back);
  Operand inline_call(std::uint32_t function, const ArgumentList& arguments);
  void play_game();
  std::string library_name(const Operand& function) const;

  Emitter& out_;
  TypeTable& types_;
  Inference& known_;
  const ScriptSource& source_;
  ScriptParameters& parameters_;
  const ScriptParameters::Fractions& fractions_;
  std::vector<Settable> settable_;
  std::vector<std::string> starred_modules_;
  const Activation* activation_ = nullptr;
  LoopLabels loop_;
};

}  // namespace oddsmith::script
