#include "reduce/patch.hpp"

#include <algorithm>
#include <bit>

#include "experiment/open_values.hpp"
#include "launch/parser.hpp"
#include "os/paths.hpp"
#include "reduce/rewrites.hpp"
#include "reduce/search.hpp"
#include "text/format.hpp"

namespace clprobe::reduce {
namespace {

using SharedProgram = std::shared_ptr<const launch::TestProgram>;

class Patcher {
 public:
  Patcher(Replayer& replayer, const launch::LoadedFile& file, const std::string& path,
          std::string_view content, const Fault& fault)
      : replayer_(replayer),
        file_(file),
        path_(path),
        content_(content),
        fault_(fault),
        original_(std::make_shared<const launch::TestProgram>(file), replayer, fault.home) {
    for (const auto& launch : file.tests) trials_.emplace_back(replayer, original_, launch, false);
  }

  // Null if it is no file any more.
  SharedProgram loaded(const Rewrites& rewrites) const try {
    auto program = launch::parse_kernel_file(rewritten(content_, rewrites).whole());
    launch::resolve_includes(program, path_);
    program.options = file_.options;
    return std::make_shared<const launch::TestProgram>(std::move(program));
  } catch (const launch::Malformed&) {
    return nullptr;
  }

  // No patch can make the file pass if it has one.
  const launch::Launch* hopeless_test() {
    for (const auto& launch : file_.tests) {
      const auto passes_on = [&](const Build& build) {
        return replayer_
            .run(build, {original_.text({}, build.device == fault_.home).program,
                         launch::KernelTest::Check::launch, launch})
            .passed();
      };
      if (file_.tests.size() > 1 && has_expectations(launch) && !fault_.witnesses.empty() &&
          std::none_of(fault_.witnesses.begin(), fault_.witnesses.end(), passes_on))
        return &launch;
    }
    return nullptr;
  }

  bool may_wait() const {
    return std::any_of(trials_.begin(), trials_.end(),
                       [](auto& one) { return one.traits.may_wait; });
  }

  // Leaves out those that the compiler refuses, such as volatile for what a built-in function
  // takes. Any thread may call it.
  Rewrites accepted(Rewrites rewrites, const Effort& effort) {
    if (!fault_.test.launch || builds(loaded(rewrites))) return rewrites;
    if (rewrites.size() == 1 || !effort.has_time()) return {};
    const auto middle = rewrites.begin() + std::ssize(rewrites) / 2;
    auto kept = accepted({rewrites.begin(), middle}, effort);
    const auto later = accepted({middle, rewrites.end()}, effort);
    kept.insert(kept.end(), later.begin(), later.end());
    return kept;
  }

  // On the tests that need no other run to say what is right. Any thread may call it.
  bool may_cure(const SharedProgram& program, bool in_fresh_worker = false) {
    if (!builds(program, in_fresh_worker)) return false;
    if (!fault_.test.launch) return true;
    if (!fault_.shows_in_file) {
      const std::lock_guard lock(mutex_);
      return is_right_on(program, {fault_.home});
    }
    experiment::RunTerms terms;
    if (fault_.seen.is(Failure::Kind::hang)) terms.patience = patience_with_a_hang / 2;
    const auto passes = [&](const launch::Launch& launch) {
      return !has_expectations(launch) ||
             replayer_
                 .run({fault_.home}, {program, launch::KernelTest::Check::launch, launch}, terms)
                 .passed();
    };
    return passes(*fault_.test.launch) &&
           std::all_of(file_.tests.begin(), file_.tests.end(), passes);
  }

  bool cures(const SharedProgram& program, const std::string& folder) {
    // Garbage may be right by chance, as where an earlier patch has left the right values.
    if (!may_cure(program, true) || !is_right_on(program, {fault_.home})) return false;
    for (auto witness : fault_.witnesses) {
      // It cannot run all that its own optimiser makes.
      if (witness.device == replayer_.oclgrind()) witness.mode = Build::Mode::unoptimised;
      if (witness.device != fault_.home && !is_right_on(program, witness)) return false;
    }
    // `run` gives a test that expects nothing all the experiments.
    return std::all_of(file_.tests.begin(), file_.tests.end(), [&](const launch::Launch& launch) {
      if (has_expectations(launch)) return true;
      const auto found = examine(replayer_, fault_.home, {program, launch}, folder);
      return std::holds_alternative<NoFault>(found) &&
             std::get<NoFault>(found).kind <= NoFault::Kind::other_is_wrong;
    });
  }

  // The least of several, since the first may compile.
  std::optional<std::uint64_t> microseconds_of(const SharedProgram& program, Build::Mode mode) {
    constexpr int runs = 8;
    std::optional<std::uint64_t> least;
    for (int i = 0; i < runs && fault_.test.launch; ++i) {
      const os::TemporaryFolder folder;
      const auto seen =
          replayer_.run({fault_.home, mode}, {.program = program,
                                              .check = launch::KernelTest::Check::capture,
                                              .launch = *fault_.test.launch,
                                              .folder = folder.path()});
      const auto* time = held<std::uint64_t>(field(seen.facts, "microseconds"));
      if (time == nullptr) return std::nullopt;
      least = std::min(*time, least.value_or(*time));
    }
    return least;
  }

 private:
  bool builds(const SharedProgram& program, bool in_fresh_worker = false) {
    return program && replayer_
                          .run({fault_.home}, {program, launch::KernelTest::Check::build},
                               {.needs_fresh_worker = in_fresh_worker})
                          .passed();
  }

  // Another driver only has to pass what it passes without the patch.
  bool is_right_on(const SharedProgram& program, const Build& build) {
    using Check = launch::KernelTest::Check;
    if (!replayer_.run(build, {program, Check::build}).passed()) return false;
    experiment::Program patched(program, replayer_, fault_.home);
    return std::all_of(trials_.begin(), trials_.end(), [&](experiment::Trials& before) {
      const auto& launch = before.launch;
      const bool is_home = build.device == fault_.home;
      if (has_expectations(launch)) {
        return replayer_.run(build, {program, Check::launch, launch}).passed() ||
               (!is_home &&
                !replayer_.run(build, {original_.text({}, true).program, Check::launch, launch})
                     .passed());
      }
      experiment::Trials after(replayer_, patched, launch, false);
      const auto& output = after.of({build});
      if (!fault_.test.launch || fault_.witnesses.empty()) return output.is_sound();
      const auto reference = is_home ? fault_.witnesses.front() : build;
      const auto& right = before.of({reference});
      return output.is_sound() && right.is_sound() &&
             experiment::OpenValues(before)
                 .unexplained(output, right, {reference})
                 .differences.empty();
    });
  }

  Replayer& replayer_;
  const launch::LoadedFile& file_;
  const std::string& path_;
  std::string_view content_;
  const Fault& fault_;
  experiment::Program original_;
  std::deque<experiment::Trials> trials_;  // of each test, without a patch
  std::mutex mutex_;                       // guards those
};

// All of one kind at once show in one build whether any of them helps, and also cure a fault that
// strikes in several places. One rewrite may undo another, so fewer are tried next.
std::vector<Rewrites> attempts_with(const std::vector<Rewrite>& all) {
  // By whether the kind is drastic, by how many of it are left out, and by the kind.
  std::map<std::tuple<bool, int, Rewrite::Kind>, Rewrites> together;
  std::multimap<Rewrite::Kind, Rewrites> singles;
  for (const auto& one : all) {
    const bool is_drastic = one.kind > Rewrite::Kind::expression;
    together[{is_drastic, 0, one.kind}].push_back(&one);
    if (one.is_suspect) together[{is_drastic, 1, one.kind}].push_back(&one);
    if (one.is_suspect || is_drastic) singles.emplace(one.kind, Rewrites{&one});
  }
  std::vector<Rewrites> attempts;
  std::set<Rewrites> known;
  const auto add = [&](const auto& sorted) {
    for (const auto& [rank, rewrites] : sorted) {
      if (known.insert(rewrites).second) attempts.push_back(rewrites);
    }
  };
  add(together);
  add(singles);
  return attempts;
}

// First all that the reduced kernel does not point to, then halves, quarters and so on.
std::vector<Edit<Rewrites>> omissions_from(const Rewrites& rewrites) {
  std::vector<Edit<Rewrites>> edits{[](Rewrites& some) {
    std::erase_if(some, [](const Rewrite* one) { return !one->is_suspect; });
  }};
  for (auto size = std::bit_floor(rewrites.size() - 1); size > 0; size /= 2) {
    for (std::size_t start = 0; start < rewrites.size(); start += size) {
      edits.emplace_back(
          [first = rewrites[start],
           last = rewrites[std::min(start + size, rewrites.size()) - 1]](Rewrites& some) {
            std::erase_if(some, [&](const Rewrite* one) { return one >= first && one <= last; });
          });
    }
  }
  return edits;
}

void cut_down(Rewrites& curing, Patcher& patcher, const Effort& effort, std::size_t& tried) {
  const Rules<Rewrites> rules{[](Rewrites& some) { return omissions_from(some); },
                              [](const Rewrites& some) { return some.size(); },
                              [](const Rewrites& some) -> std::optional<std::size_t> {
                                if (some.empty()) return std::nullopt;
                                std::string places;
                                for (const void* one : some) places += text::format("{}", one);
                                return std::hash<std::string>()(places);
                              }};
  const auto still_curing = [&](const std::vector<Rewrites>& candidates) {
    std::vector<char> cures(candidates.size());
    Replayer::in_lanes(candidates.size(), [&](std::size_t i) {
      cures[i] = patcher.may_cure(patcher.loaded(candidates[i])) ? 1 : 0;
    });
    tried += candidates.size();
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; i < cures.size(); ++i) {
      if (cures[i] != 0) positions.push_back(i);
    }
    return positions;
  };
  const Trials<Rewrites> trials{still_curing, [&] { return effort.has_time(); },
                                std::min<std::size_t>(effort.workers, 4)};
  Search(curing, rules, trials).run();
}

Patch patch_for(const Rewrites& rewrites, const std::string& name, std::string_view before) {
  const auto& first = *rewrites.front();
  Patch patch{first.description, std::string(first.place.file), first.place.line};
  if (rewrites.size() > 1)
    patch.description += text::format(", and {} more of that kind", rewrites.size() - 1);
  const auto after = rewritten(before, rewrites);
  if (!after.definitions.empty()) patch.description += ", by a macro that the patch adds";
  const char end_of_line = text::contains(before, "\n") ? '\n' : '\r';
  const auto old_lines = text::split(before, end_of_line);
  const auto new_lines = text::split(after.text, end_of_line);
  for (std::size_t i = 0; i < old_lines.size(); ++i) {
    if (old_lines[i] != new_lines.at(i)) {
      patch.changes.push_back(
          {i + 1, std::string(text::trim(old_lines[i])), std::string(text::trim(new_lines[i]))});
    }
  }
  patch.diff = unified_diff(name, before, after);
  return patch;
}

}  // namespace

void seek_patch(PatchSearch& search, Replayer& replayer, const launch::LoadedFile& file,
                const std::string& path, const Fault& fault, const Tokens& reduced,
                const Effort& effort) {
  if (!text::lower(path).ends_with(".cl")) {
    search.why_none = "only a .cl file is patched";
    return;
  }
  const auto content = os::peek(path, launch::limits::file_bytes);
  std::string_view name;
  for (const auto& [known, real] : file.includes.paths) {
    if (real == os::real_path(path)) name = known;
  }
  Patcher patcher(replayer, file, path, content, fault);
  if (const auto* test = patcher.hopeless_test()) {
    search.why_none = text::format("the test at line {} fails on the reference too", test->line);
    return;
  }
  const auto whole = file.program.content + " " + text::replace_all(file.options, "-D", " ");
  const auto rewrites = rewrites_of({content, name, lines_of(kernel_source::tokens_of(fault.view)),
                                     lines_of(reduced), file.tests, whole, patcher.may_wait()});
  const auto attempts = attempts_with(rewrites);
  const os::TemporaryFolder folder;
  std::vector<Rewrites> hopeful;
  for (std::size_t start = 0; start < attempts.size() && effort.has_time();
       start += hopeful.size()) {
    effort.show_progress(text::format("Looking for a patch: {}/{}", start, attempts.size()));
    hopeful.assign(std::min(effort.workers, attempts.size() - start), {});
    Replayer::in_lanes(hopeful.size(), [&](std::size_t i) {
      auto kept = patcher.accepted(attempts[start + i], effort);
      if (!kept.empty() && patcher.may_cure(patcher.loaded(kept))) hopeful[i] = std::move(kept);
    });
    search.tried += hopeful.size();
    for (auto& curing : hopeful) {
      if (curing.empty()) continue;
      cut_down(curing, patcher, effort, search.tried);
      const auto program = patcher.loaded(curing);
      if (!patcher.cures(program, folder.path())) continue;
      auto& patch = search.found.emplace(patch_for(curing, os::file_name(path), content));
      patch.microseconds = patcher.microseconds_of(program, Build::Mode::usual);
      if (fault.signature.empty())
        patch.microseconds_before = patcher.microseconds_of(fault.test.program, Build::Mode::usual);
      if (std::count(fault.witnesses.begin(), fault.witnesses.end(),
                     Build{fault.home, Build::Mode::unoptimised}) > 0)
        patch.microseconds_unoptimised =
            patcher.microseconds_of(fault.test.program, Build::Mode::unoptimised);
      return;
    }
  }
  search.why_none = effort.has_time() ? "no rewrite helps" : "the time ran out";
}

}  // namespace clprobe::reduce
