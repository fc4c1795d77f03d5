#include "program/branch_coverage.h"

#include <cmath>
#include <utility>

#include "program/comparison.h"

namespace oddsmith::program {
namespace {

/// A count may come this far beyond what was seen, however little it varied.
constexpr double kSmallGap = 8;
/// So few visits say little of how far it varies, and their range is widened to make up for that.
constexpr double kFewVisits = 32;
constexpr std::size_t kMostKeysOfADecision = 64;
constexpr std::size_t kMostRecordsForced = 6;
constexpr std::size_t kMostRecordsScanned = 4096;

/// Whether the last instruction before `pc` that sets `r` reads a constant table, or copies that.
bool is_from_table(const Bytecode& bytecode, std::size_t pc, Register r) {
  constexpr std::size_t kFarthestBack = 64;
  for (const std::size_t end = pc - std::min(pc, kFarthestBack); pc-- > end;) {
    const Instruction& i = bytecode.code[pc];
    if (!has_destination(i.op) || i.a != r) continue;
    if (i.op == Opcode::kGet) return bytecode.classes[bytecode.class_of[i.b]].is_frozen;
    if (i.op != Opcode::kMove && i.op != Opcode::kToReal) break;
    r = i.b;
  }
  return false;
}

}  // namespace

BranchCoverage::BranchCoverage(const Bytecode& bytecode)
    : bytecode_(bytecode),
      row_operands_(bytecode.code.size(), kNone),
      sites_(bytecode.code.size()) {
  for (std::size_t pc = 0; pc < bytecode.code.size(); ++pc) {
    const Instruction& i = bytecode.code[pc];
    if (!compares_order(i) || bytecode.is_invariant[i.b] || bytecode.is_invariant[i.c]) continue;
    for (const Register operand : {i.b, i.c}) {
      if (is_from_table(bytecode, pc, operand)) row_operands_[pc] = operand;
    }
  }
}

void BranchCoverage::add(const Machine& machine, Word way, const Route& route) {
  add_to_site(machine, {machine.pc, way}, route);
  if (const Register keyed = row_operands_[machine.pc]; keyed != kNone)
    add_to_site(machine, {machine.pc, way, keyed, machine.registers[keyed]}, route);
}

void BranchCoverage::add_to_site(const Machine& machine, const WantedBranch& branch,
                                 const Route& route) {
  auto& sites = sites_[branch.pc];
  const auto key = branch.keyed == kNone ? std::nullopt : std::optional(branch.key);
  auto entry = sites.find(key);
  if (entry == sites.end()) {
    if (sites.size() > kMostKeysOfADecision) return;
    entry = sites.emplace(key, Site{branch, route}).first;
    (key ? untried_rows_ : untried_).push_back(&entry->second);
  }
  Site& site = entry->second;
  site.goes_both_ways |= branch.way != site.branch.way;
  ++site.visits;
  site.gaps.add(gap_of(machine));
  if (machine.instruction().op != Opcode::kGet) return;
  site.values_read.add(value_at(machine, static_cast<std::size_t>(branch.way)));
  scan_list(machine, route, site);
}

void BranchCoverage::scan_list(const Machine& machine, const Route& route, Site& site) {
  const Word list = machine.registers[machine.instruction().b];
  if (list < machine.heap.first_mutable() && std::exchange(site.last_table, list) == list) return;
  const std::size_t length = std::min<std::size_t>(machine.heap.header(list).length,
                                                   kMostRecordsScanned - site.records_scanned);
  site.records_scanned += length;
  const std::size_t known = site.records.size();
  site.records.resize(std::max(known, length));
  for (std::size_t at = 0; at < length; ++at) {
    const double value = value_at(machine, at);
    Record& record = site.records[at];
    if (at >= known || std::abs(value) > std::abs(record.value)) record = {value, route};
  }
}

/// Not those of a guard, such as `gold > 10**6`, whose bound no game came near.
std::vector<Route> BranchCoverage::untaken_from(const Site& site) const {
  const Instruction& i = bytecode_.code[site.branch.pc];
  if (bytecode_.is_invariant[i.b] && bytecode_.is_invariant[i.c]) return {};
  const auto is_near = [&](double gap) {
    const double doubt = std::max(kFewVisits / site.visits, 1.0);
    return site.visits < kFewVisits / 8 ||
           site.gaps.distance_to(gap) <=
               std::max(doubt * site.gaps.width(), is_on_reals(i.op) ? 0 : kSmallGap);
  };
  std::vector<Route> routes;
  const auto add = [&](const Route& route, Word way) -> WantedBranch& {
    WantedBranch& branch = routes.emplace_back(route).forced.emplace_back(site.branch);
    branch.way = way;
    return branch;
  };
  if (i.op != Opcode::kGet) {
    const bool is_new_row =
        site.branch.keyed == kNone || sites_[site.branch.pc].at(std::nullopt).goes_both_ways;
    if (!site.goes_both_ways && is_new_row && is_near(0)) add(site.route, 1 - site.branch.way);
    return routes;
  }
  // The records beyond all that were read, the furthest first, but not several of about one size.
  std::multimap<double, std::size_t, std::greater<>> by_distance;
  for (std::size_t at = 0; at < site.records.size(); ++at) {
    const double distance = site.values_read.distance_to(site.records[at].value);
    if (distance > 0 && is_near(static_cast<double>(at))) by_distance.emplace(distance, at);
  }
  for (auto next = by_distance.begin();
       next != by_distance.end() && routes.size() < kMostRecordsForced;
       next = by_distance.upper_bound(next->first / 2)) {
    const Record& record = site.records[next->second];
    add(record.route, static_cast<Word>(next->second)).least_record = std::abs(record.value) / 2;
  }
  return routes;
}

std::vector<Route> BranchCoverage::take_untried(bool with_rows) {
  std::vector<Route> routes;
  while (routes.empty() && !(untried_.empty() && (!with_rows || untried_rows_.empty()))) {
    std::vector<const Site*>& sites = untried_.empty() ? untried_rows_ : untried_;
    routes = untaken_from(*sites.back());
    sites.pop_back();
  }
  return routes;
}

}  // namespace oddsmith::program
