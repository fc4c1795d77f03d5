#include "program/native/flow.h"

#include <algorithm>

#include "base/error.h"
#include "program/native/lane_lists.h"

namespace oddsmith::native {

IrType slot_type(const IrValue& fact) {
  if (fact.type != IrType::kInt && fact.type != IrType::kBit) return fact.type;
  return fact.is_within(0, 1) && !fact.is_list ? IrType::kBit : IrType::kInt;
}

IrValue load_as(IrWriter& ir, const IrValue& fact, const std::string& slot) {
  IrValue value = fact;
  value.type = slot_type(fact);
  value.name = ir.load(value.type, slot).name;
  return value;
}

FlowWriter::Excursion::Excursion(FlowWriter& flow, bool is_loop)
    : flow_(flow), mark_(flow.ir_.mark()), is_loop_(is_loop) {
  ++flow_.excursion_depth_;
  flow_.loop_depth_ += is_loop_;
}

FlowWriter::Excursion::~Excursion() {
  --flow_.excursion_depth_;
  flow_.loop_depth_ -= is_loop_;
  flow_.ir_.forget_since(mark_);
}

void FlowWriter::block(const LiveSet* live, const std::function<void(Join&)>& body) {
  Join join;
  join.live_ = live;
  if (ir_.has_lanes()) join.entry_state_ = path_.state;
  join.entry_mask_ = path_.mask;
  join.room_ = ir_.reserve();
  join.entry_ = ir_.mark();
  join.first_name_ = ir_.next_name();
  join.excursion_depth_ = excursion_depth_;
  join.loop_depth_ = loop_depth_;
  join.label_ = ir_.new_label();
  open_.push_back(&join);
  body(join);
  if (path_.is_reachable) jump(join);
  open_.pop_back();
  if (!ir_.has_lanes()) ir_.forget_since(join.entry_);
  if (!join.arrivals_.empty()) meet(join);
}

void FlowWriter::jump(Join& join, const IrValue& guard) {
  const auto may_meet = [](const Join* open) { return open->is_fork_ || !open->arrivals_.empty(); };
  if (loop_depth_ > join.loop_depth_ ||
      std::any_of(std::ranges::find(open_, &join), open_.end(), may_meet)) {
    path_.write_back();
  }
  GameState state = std::move(path_.state);
  if (join.live_ != nullptr) {
    std::erase_if(state, [&](const auto& entry) {
      return entry.first.kind == StateKey::Kind::kVariable && !(*join.live_)[entry.first.index];
    });
    // Without `live`, the caller may hold a list that the state does not.
    if (ir_.has_lanes()) tidy_lists(state, join.entry_state_);
  }
  join.arrivals_.push_back(
      {.state = std::move(state),
       .mask = path_.mask,
       .guard = guard,
       .room = ir_.reserve(),
       .is_direct = ir_.has_lanes() && excursion_depth_ == join.excursion_depth_,
       .is_in_loop = loop_depth_ > join.loop_depth_});
  for (auto inner = open_.rbegin(); *inner != &join; ++inner) (*inner)->leaks_ = true;
  if (!ir_.has_lanes()) ir_.line("br label %{}", join.label_);
  path_.state.clear();
  path_.is_reachable = false;
}

void FlowWriter::give_up() {
  path_.require(bit_constant(false));
  if (!ir_.has_lanes()) ir_.line("unreachable");
  path_.is_reachable = false;
}

void FlowWriter::park_lanes() {
  ++parkings_;
  for (Join* join : open_) join->leaks_ = true;
}

void FlowWriter::branch(const IrValue& condition, const LiveSet* live, const BranchArm& then,
                        const BranchArm& otherwise) {
  if (condition.is_constant()) {
    if (const Code& write = (condition.is(1) ? then : otherwise).write) write();
    return;
  }
  path_.write_back();
  block(live, [&](Join& join) {
    join.is_fork_ = true;
    const GameState state = path_.state;
    const IrValue mask = path_.mask;
    for (const bool is_true : {true, false}) {
      path_.state = state;
      path_.mask = mask;
      path_.is_reachable = true;
      write_side(join, condition, is_true, is_true ? then : otherwise);
    }
  });
}

void FlowWriter::write_side(Join& join, const IrValue& condition, bool is_true,
                            const BranchArm& side) {
  const IrValue taken = is_true ? condition : path_.negation(condition);
  const auto write = [&] {
    const std::size_t parkings = parkings_;
    path_.assume(condition, is_true);
    if (side.write) side.write();
    // A lane that comes back from parking met the condition in an earlier pass.
    if (parkings_ != parkings) {
      for (Join::Incoming& arrival : join.arrivals_) arrival.guard = arrival.mask;
      join.has_parking_ = true;
    }
    if (path_.is_reachable) jump(join, join.has_parking_ ? path_.mask : taken);
  };
  if (ir_.has_lanes()) path_.mask = path_.both(path_.mask, taken);
  if (ir_.has_lanes() ? !side.is_skipped : !is_true) return write();

  const std::string inside = ir_.new_label();
  const std::string beyond = ir_.new_label();
  ir_.line("br i1 {}, label %{}, label %{}{}", ir_.any(ir_.has_lanes() ? path_.mask : taken),
           inside, beyond, side.is_rare ? IrWriter::kSeldomTaken : "");
  ir_.begin_block(inside);
  const Excursion excursion(*this, false);
  write();
  if (ir_.has_lanes()) ir_.line("br label %{}", beyond);
  ir_.begin_block(beyond);
}

IrValue FlowWriter::choose(const IrValue& condition, const std::function<IrValue()>& then,
                           const std::function<IrValue()>& otherwise) {
  if (condition.is_constant()) return condition.is(1) ? then() : otherwise();
  if (ir_.has_lanes()) {
    const GameState state = path_.state;
    const IrValue mask = path_.mask;
    const auto value_of = [&](bool is_true) {
      path_.mask = path_.both(mask, is_true ? condition : path_.negation(condition));
      path_.assume(condition, is_true);
      const IrValue value = is_true ? then() : otherwise();
      path_.state = state;
      path_.mask = mask;
      return value;
    };
    const IrValue first = value_of(true);
    return path_.select(condition, first, value_of(false));
  }
  const StateKey result = new_scratch();
  const auto keep = [&](const std::function<IrValue()>& value_of) {
    return BranchArm{[&, result] {
      const IrValue value = value_of();
      path_.state[result] = value;
    }};
  };
  branch(condition, nullptr, keep(then), keep(otherwise));
  return path_.state.extract(result).mapped();
}

void FlowWriter::meet(Join& join) {
  if (!ir_.has_lanes()) ir_.begin_block(join.label_);
  path_.is_reachable = true;
  path_.mask = met_mask(join);
  if (join.arrivals_.size() == 1 && join.arrivals_[0].is_direct) {
    path_.state = std::move(join.arrivals_[0].state);
    return;
  }
  path_.state.clear();
  for (const Join::Incoming& arrival : join.arrivals_) {
    for (const auto& [key, value] : arrival.state) {
      if (!path_.state.contains(key)) path_.state.emplace(key, met_value(join, key));
    }
  }
}

IrValue FlowWriter::met_mask(Join& join) {
  if (!join.leaks_ || !ir_.has_lanes()) return join.entry_mask_;
  IrValue mask = bit_constant(false);
  std::string slot;
  for (const Join::Incoming& arrival : join.arrivals_) {
    if (arrival.is_direct) {
      mask = path_.either(mask, arrival.mask);
      continue;
    }
    if (slot.empty()) {
      slot = ir_.slot(ir_.type(IrType::kBit));
      ir_.fill(join.room_, [&] { ir_.store(bit_constant(false), slot); });
    }
    ir_.fill(arrival.room, [&] {
      ir_.store(ir_.binary("or", ir_.load(IrType::kBit, slot), arrival.mask), slot);
    });
  }
  return slot.empty() ? mask : path_.either(mask, ir_.load(IrType::kBit, slot));
}

IrValue FlowWriter::met_value(Join& join, StateKey key) {
  std::optional<IrValue> fact;
  std::optional<IrValue> indirect_fact;
  bool is_same = true;
  bool is_at_hand = false;
  for (const Join::Incoming& arrival : join.arrivals_) {
    const auto found = arrival.state.find(key);
    if (found == arrival.state.end()) continue;
    const IrValue& value = found->second;
    is_same &= !fact || fact->name == value.name;
    is_at_hand |= value.name != 0 && (arrival.is_direct || value.name < join.first_name_);
    fact = fact ? either_fact(*fact, value) : value;
    if (!arrival.is_direct)
      indirect_fact = indirect_fact ? either_fact(*indirect_fact, value) : value;
  }
  CHECK(fact);
  if (is_same && is_at_hand) return *fact;
  if (fact->is_constant()) return fact->name = 0, *fact;

  std::optional<IrValue> met;
  if (indirect_fact) met = through_slot(join, key, *indirect_fact);
  for (const Join::Incoming& arrival : join.arrivals_) {
    const auto found = arrival.state.find(key);
    if (!arrival.is_direct || found == arrival.state.end()) continue;
    met = met ? path_.select(arrival.guard, found->second, *met) : found->second;
  }
  CHECK(met);
  return *met;
}

/// The value that the arrivals which are not direct have.
IrValue FlowWriter::through_slot(Join& join, StateKey key, const IrValue& fact) {
  if (fact.is_constant()) {
    IrValue constant = fact;
    constant.name = 0;
    return constant;
  }
  const IrType type = slot_type(fact);
  const std::string slot = ir_.slot(ir_.type(type));
  // This tells LLVM that nothing is kept from the last time.
  if (ir_.has_lanes()) ir_.fill(join.room_, [&] { ir_.store(int_constant(0, type), slot); });
  bool is_first = true;
  for (const Join::Incoming& arrival : join.arrivals_) {
    const auto found = arrival.state.find(key);
    if (arrival.is_direct || found == arrival.state.end()) continue;
    ir_.fill(arrival.room, [&] {
      const IrValue value = path_.as(type, found->second);
      const bool is_alone = !ir_.has_lanes() || (is_first && !arrival.is_in_loop);
      ir_.store(is_alone ? value : path_.blend(arrival.mask, value, ir_.load(type, slot)), slot);
    });
    is_first = false;
  }
  return load_as(ir_, fact, slot);
}

FlowWriter::Savepoint FlowWriter::savepoint() const {
  Savepoint savepoint{ir_.mark(), path_.state, path_.mask};
  for (const Join* join : open_) savepoint.arrivals.push_back(join->arrivals_.size());
  return savepoint;
}

void FlowWriter::restore(const Savepoint& savepoint) {
  ir_.take_back(savepoint.mark);
  path_.state = savepoint.state;
  path_.mask = savepoint.mask;
  path_.is_reachable = true;
  for (std::size_t j = 0; j < open_.size(); ++j) open_[j]->arrivals_.resize(savepoint.arrivals[j]);
}

}  // namespace oddsmith::native
