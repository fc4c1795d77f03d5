#pragma once

#include <functional>
#include <string>
#include <vector>

#include "program/native/outline.h"
#include "program/native/path.h"

namespace oddsmith::native {

/// A place where paths meet: the end of an `if`, of a block, of a loop or of one of its passes.
class Join {
 private:
  friend class FlowWriter;

  struct Incoming {
    GameState state;
    IrValue mask;
    IrValue guard;     ///< True in its lanes, and false in those of the other arrivals.
    std::size_t room;  ///< For its stores.
    bool is_direct;    ///< Its instructions surely run before the join, and just once.
    bool is_in_loop;
  };

  const LiveSet* live_ = nullptr;
  GameState entry_state_;
  IrValue entry_mask_;
  IrWriter::Bookmark entry_;
  std::uint32_t first_name_ = 0;
  std::size_t room_ = 0;
  int excursion_depth_ = 0;
  int loop_depth_ = 0;
  bool is_fork_ = false;  ///< Of a branch.
  bool leaks_ = false;    ///< Not every lane that enters arrives.
  bool has_parking_ = false;
  std::string label_;
  std::vector<Incoming> arrivals_;
};

/// Writes branches and loops. Scalar code jumps. On lanes every path is run under a mask, and where
/// paths meet each lane selects the values of its own (if-conversion).
class FlowWriter {
 public:
  using Code = std::function<void()>;

  explicit FlowWriter(CodePath& path) : path_(path), ir_(path.ir) {}

  /// Writes `body`, which may `jump` to the join, and carries on from there. Only the variables of
  /// `live` are kept, or all if it is null.
  void block(const LiveSet* live, const std::function<void(Join&)>& body);
  void jump(Join& join) { jump(join, path_.mask); }
  /// Whether a jump there would, and would leave some.
  bool leaves_all_loops(const Join& join) const { return loop_depth_ > 0 && join.loop_depth_ == 0; }
  /// Ends the path, giving up its games.
  void give_up();

  struct BranchArm {
    Code write;
    bool is_skipped = false;  ///< Whether to jump over it when it has no lane.
    bool is_rare = false;
  };
  void branch(const IrValue& condition, const LiveSet* live, const BranchArm& then,
              const BranchArm& otherwise);
  /// `condition ? then() : otherwise()`
  IrValue choose(const IrValue& condition, const std::function<IrValue()>& then,
                 const std::function<IrValue()>& otherwise);

  /// The key of a temporary that must last through branches or loops. Erase it after use.
  StateKey new_scratch() { return {StateKey::Kind::kScratch, scratch_count_++}; }

  /// While it lasts, the code that is written may run any number of times, or not at all.
  struct Excursion {
    explicit Excursion(FlowWriter& flow, bool is_loop);
    Excursion(const Excursion&) = delete;
    ~Excursion();

   private:
    FlowWriter& flow_;
    IrWriter::Bookmark mark_;
    bool is_loop_;
  };

  /// All that is needed to write some code anew.
  struct Savepoint {
    IrWriter::Bookmark mark;
    GameState state;
    IrValue mask;
    std::vector<std::size_t> arrivals;  ///< By open join.
  };
  Savepoint savepoint() const;
  void restore(const Savepoint& savepoint);

  /// Tells the open joins that lanes may stay behind here, and go on in a later pass.
  void park_lanes();

 private:
  void jump(Join& join, const IrValue& guard);
  void write_side(Join& join, const IrValue& condition, bool is_true, const BranchArm& side);
  void meet(Join& join);
  IrValue met_mask(Join& join);
  IrValue met_value(Join& join, StateKey key);
  IrValue through_slot(Join& join, StateKey key, const IrValue& fact);

  CodePath& path_;
  IrWriter& ir_;
  std::vector<Join*> open_;
  int excursion_depth_ = 0;
  int loop_depth_ = 0;
  std::uint32_t scratch_count_ = 0;
  std::size_t parkings_ = 0;
};

/// The form in which a value is kept in a slot.
IrType slot_type(const IrValue& fact);
/// The value of `slot`, of which `fact` is known.
IrValue load_as(IrWriter& ir, const IrValue& fact, const std::string& slot);

}  // namespace oddsmith::native
