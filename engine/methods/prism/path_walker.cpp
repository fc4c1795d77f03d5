#include "methods/prism/path_walker.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "methods/prism/model_checker.h"
#include "models/prism/lowering.h"
#include "program/sampler.h"

namespace oddsmith::prism {
namespace {

/// A `dtmc` with more states is simulated without its graph.
constexpr std::size_t kMaxStatesForPaths = 500'000;

struct SampledPath {
  EndingId ending = kNotEnded;  ///< kNotEnded if it was cut off.
  double reward = 0;
};

/// Samples the paths of one block.
using PathSampler = std::function<void(RandomStream&, std::span<SampledPath>)>;

double last_step_of(const Property& property, const Instance& instance) {
  return steps_of(property.last_step, instance, kInfinity);
}

PathSampler sampler_on_graph(const StateSpace& space, const Property& property,
                             const MethodOptions& options) {
  const StateMask none(space.graph.state_count());
  const bool is_cumulative = property.measure == Property::Measure::kCumulative;
  return [chain = is_cumulative ? space.stopped_at(none, none)
                                : chain_of_paths(space, property, options.exact),
          weights = space.weights, counter = space.counter_of(property),
          last = last_step_of(property, space.instance),
          limits = options.simulation](RandomStream& random, std::span<SampledPath> paths) {
    for (SampledPath& path : paths) {
      throw_if_stopped(limits.stop);
      StateId state = chain.start;
      double steps = 0;
      for (; !chain.has_ended(state) && steps < std::min<double>(last, limits.max_turns); ++steps) {
        const std::span<const Edge> edges = chain.edges_of(state);
        const Edge* edge = edges.data();
        for (double left = random.uniform();
             edge != &edges.back() && (left -= weights.chance(edge->slot)) >= 0;)
          ++edge;
        path.reward += weights.cost(counter, edge->slot);
        state = edge->to;
      }
      path.ending =
          !chain.has_ended(state) && steps == last ? kMissed : chain.endings[index(state)];
    }
  };
}

PathSampler sampler_on_program(const Instance& instance, const Property& property,
                               const SimulationOptions& limits) {
  const auto bound = [&](const StateExpr& condition, double otherwise) {
    return condition ? instance.bind(condition, ValueType::kBool)
                     : literal_of(ValueType::kBool, otherwise);
  };
  std::vector<RewardStructure> rewards;
  if (property.rewards) rewards.push_back(instance.rewards(*property.rewards));
  const Stopping stopping{bound(property.holding, 1), bound(property.target, 0),
                          last_step_of(property, instance)};
  return [code = program::Executable(
              lower(instance, instance.initial_states(1)[0], rewards, stopping)),
          limits](RandomStream& random, std::span<SampledPath> paths) {
    program::Sampler sampler(code, {}, static_cast<double>(limits.max_turns), limits.stop);
    for (SampledPath& path : paths) {
      const program::PlayedGame& game = sampler.play({random.next(), random.next()});
      path = {game.ending, game.totals.back()};
    }
  };
}

class PathWalker final : public Walker {
 public:
  PathWalker(const PrismModel& model, const Task& task)
      : own_count_(task.query.vocabulary.own.size()) {
    for (const Metric& metric : task.query.metrics) {
      if (metric.sim_column == kNoColumn) continue;
      properties_.push_back(&model.property(metric));
      subjects_.push_back(metric.subject);
    }
    const Instance instance = model.instance(task.inputs);
    const bool is_mdp = instance.file().is_mdp;
    ExploreOptions limits = task.options.limits;
    if (!is_mdp) limits.max_states = std::min(limits.max_states, kMaxStatesForPaths);
    std::optional<StateSpace> space;
    try {
      space.emplace(instance, properties_, limits);
    } catch (const TooLarge& limit) {
      if (is_mdp)
        throw TooLarge("a best scheduler needs the whole graph, even to be simulated, and {}",
                       limit.what());
    }
    for (const Property* property : properties_) {
      samplers_.push_back(space ? sampler_on_graph(*space, *property, task.options)
                                : sampler_on_program(instance, *property, task.options.simulation));
    }
  }

  void play(const StreamAddress& address, std::uint64_t games, Tally& tally) const override {
    std::vector<std::vector<SampledPath>> paths(samplers_.size(), std::vector<SampledPath>(games));
    for (std::size_t p = 0; p < samplers_.size(); ++p) {
      RandomStream random(address.with_purpose(static_cast<std::uint32_t>(subjects_[p])));
      samplers_[p](random, paths[p]);
    }
    std::vector<double> values(own_count_);
    for (std::size_t game = 0; game < games; ++game) {
      GameRecord record{.own = values};
      for (std::size_t p = 0; p < paths.size(); ++p) {
        values[subjects_[p]] = outcome_of(paths[p][game], *properties_[p]);
        if (paths[p][game].ending == kNotEnded) record.fate = Fate::kCutOff;
      }
      tally.add(record);
    }
  }

 private:
  static double outcome_of(const SampledPath& path, const Property& property) {
    if (path.ending == kNotEnded) return kNaN;
    if (property.measure == Property::Measure::kProbability) return path.ending == kReached ? 1 : 0;
    if (property.measure == Property::Measure::kCumulative || path.ending == kReached)
      return path.reward;
    throw TooLarge("{} is infinite, since its target can be missed; no simulation can estimate it",
                   ticked(property.name));
  }

  std::size_t own_count_;
  std::vector<const Property*> properties_;
  std::vector<std::size_t> subjects_;
  std::vector<PathSampler> samplers_;
};

}  // namespace

std::unique_ptr<Walker> path_walker(const PrismModel& model, const Task& task) {
  return std::make_unique<PathWalker>(model, task);
}

}  // namespace oddsmith::prism
