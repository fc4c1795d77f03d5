#pragma once

#include <map>

#include "models/prism/model_file.h"

namespace oddsmith::prism {

struct BoundVariable {
  std::string name;
  StateExpr read;
  double low = 0, high = 0;  ///< May be infinite.
  std::size_t module = 0;    ///< Its position. For a global, the number of modules.
};

/// Commands that move together: one of each module that has the action, or one that has none.
struct Synchronisation {
  std::string action;
  std::vector<std::vector<GuardedCommand>> parts;  ///< By module that takes part.
};

/// The values of the constants that the files leave undefined.
using ConstantValues = std::map<std::string, double>;

/// The model's variables, in the order of a state. Throws InputError about a copy of no module.
std::vector<std::string> variable_names(const ModelFile& file);

/// A model with values for its constants: modules are copied, and expressions bound and typed.
/// Every function throws InputError.
class Instance {
 public:
  /// `file` outlives the instance.
  Instance(const ModelFile& file, ConstantValues constants);

  const ModelFile& file() const { return file_; }
  const std::vector<BoundVariable>& variables() const { return variables_; }
  const std::vector<Synchronisation>& synchronisations() const { return synchronisations_; }
  /// Throws TooLarge if there are more than `most`.
  std::vector<std::vector<std::int64_t>> initial_states(std::size_t most) const;

  /// An expression outside any module, which may read labels.
  StateExpr bind(const StateExpr& parsed, ValueType type) const;
  double constant(const StateExpr& parsed, ValueType type) const;
  RewardStructure rewards(std::size_t structure) const;

 private:
  class NameBinder;

  void declare(const VariableDeclaration& variable, const Renaming& renaming, std::size_t module);
  void set_bounds(const VariableDeclaration& written, const Renaming& renaming,
                  BoundVariable& variable);
  GuardedCommand bind_command(GuardedCommand command, const Renaming& renaming,
                              std::size_t module) const;
  void add_commands(const ModuleDeclaration& source, const Renaming& renaming, std::size_t module);

  const ModelFile& file_;
  ConstantValues constants_;
  std::vector<BoundVariable> variables_;
  std::map<std::string, std::size_t> positions_;
  std::vector<StateExpr> initial_;  ///< The conditions that an initial state meets.
  std::vector<Synchronisation> synchronisations_;
  /// So that formulas that double at each step are refused before they fill the memory.
  mutable std::size_t nodes_bound_ = 0;
};

}  // namespace oddsmith::prism
