#include "experiment/wording.hpp"

#include <algorithm>

#include "probe/spec.hpp"
#include "runner/symptom.hpp"
#include "runner/verdict.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"

namespace clprobe::experiment {
namespace {

using Kind = Ruling::Kind;

// The complaint about a build holds its options.
std::string what_happens(const Observation& seen) {
  if (!seen.failure) return result_of(seen).reason;
  const auto& failure = *seen.failure;
  if (step_of(failure.call) == "build" && !failure.ends_worker())
    return "it does not build" +
           (failure.message.empty() ? "" : ": " + text::signature(failure.message));
  return seen.is(Failure::Kind::hang) ? "it takes too long" : complaint_of(failure).summary;
}

std::string lines_of(const Sign& sign) {
  text::Strings lines;
  for (const auto& [file, line] : sign.places)
    lines.push_back(text::format("line {}{}", line, file.empty() ? "" : " of " + file));
  return lines.empty() ? "" : ", at " + text::listed(lines);
}

std::string reach_of(const Sign& sign) {
  const auto size = sign.size > 0 ? ", which has " + text::counted(sign.size, "byte") : "";
  const auto* verb = sign.is_store ? "writes" : "reads";
  if (sign.bytes_after + sign.bytes_before > 0) {
    const bool is_after = sign.bytes_after > 0;
    return text::format("it writes up to {} {} {}{}",
                        text::counted(is_after ? sign.bytes_after : sign.bytes_before, "byte"),
                        is_after ? "past" : "before", sign.memory, size);
  }
  if (sign.kind == Sign::Kind::overrun)
    return text::format("it writes outside {}{}", sign.memory, size);
  // Only the low half of the index is kept.
  constexpr std::int64_t far = 1 << 24;
  if (std::abs(sign.index) >= far || sign.index == 0)
    return text::format("it {} far outside {}{}", verb, sign.memory, size);
  return text::format("it {} at index {}, outside {}{}", verb, sign.index, sign.memory, size);
}

std::string deed_of(const Sign& sign) {
  const auto shared = !sign.memory.empty() ? sign.memory
                      : sign.is_local      ? "local memory"
                                           : "a buffer";
  switch (sign.kind) {
    using enum Sign::Kind;
    case overrun:
    case index:
      return reach_of(sign);
    case wild_pointer:
      return text::format("it {} far outside its buffers, through {}",
                          sign.is_store ? "writes" : "reads", sign.memory);
    case band_read:
      return "it reads outside a buffer or a local array, and its result follows what lies there";
    case invalid_access:
      return text::format("it {} out of bounds", sign.is_store ? "writes" : "reads");
    case past_inner_array:
      return "an index lies past the end of its array";
    case store_to_read_only:
      return "it writes to " + shared + ", which is CL_MEM_READ_ONLY";
    case load_from_write_only:
      return "it reads " + shared + ", which is CL_MEM_WRITE_ONLY";
    case divergence:
      return "only some work-items of a group reach a barrier";
    case lost_update:
      return "two work-items update one element of " + shared + " without an atomic";
    case order:
      return "its result changes with the order of its work-items";
    case conflict:
      return "one work-item writes an element of " + shared +
             " that another uses, with no barrier between";
    case missing_wait:
      return "it does not wait for an asynchronous copy";
    case unwritten_local:
      return "its result depends on local memory that nothing has written";
    case unwritten_private:
      return "its result depends on a variable that has no value yet";
    case unwritten_buffer:
      return "its result depends on what " + shared + " holds, which nothing has written";
    case misaligned:
      break;
  }
  return "it uses an address that is not aligned for its type";
}

std::string words_of(const Sign& sign) {
  auto words = deed_of(sign) + lines_of(sign);
  if (const auto& contrast = sign.contrast) {
    words += text::format(": {} is {} in one run and {} in another", contrast->where,
                          contrast->ours, contrast->theirs);
  }
  return words;
}

std::string advice_on(const Sign& sign) {
  if (sign.kind == Sign::Kind::lost_update) return "Use an atomic, or give each its own element.";
  if (sign.kind == Sign::Kind::missing_wait)
    return "Call wait_group_events before the memory is used.";
  if (sign.kind == Sign::Kind::unwritten_buffer)
    return "Fill the buffer first. A new one may hold anything.";
  switch (mistake_of(sign.kind)) {
    case Mistake::out_of_bounds:
      return "Check the index against the size. Look first at work-items past the end of the data.";
    case Mistake::uninitialised:
      return "Give it a value before it is read. Until then it may hold anything.";
    case Mistake::race:
      return "Put a barrier between a store and what other work-items do there. Groups cannot wait "
             "for each other.";
    case Mistake::barrier:
      return "Let every work-item of the group reach each barrier.";
    case Mistake::access:
      return "Create the buffer with CL_MEM_READ_WRITE.";
    default:
      return "Use vload and vstore for addresses that are aligned only for a scalar.";
  }
}

const char* words_of(Allowance allowance) {
  switch (allowance) {
    case Allowance::sub_groups:
      return "it uses sub-groups, whose size is the driver's choice";
    case Allowance::group_size:
      return "it uses work-groups, and leaves their size to the driver";
    case Allowance::machine:
      return "it uses assembly, a clock, an address, or a macro that the driver sets";
    case Allowance::unknown_text:
      return "clprobe could not follow an #include or an #if of its source";
    case Allowance::aliasing:
      return "it gets one buffer twice, and has restrict pointers";
    case Allowance::padding:
      return "the type of that memory is unknown, and may have padding";
    case Allowance::conversion:
      return "these look like floats that do not fit an integer";
    case Allowance::rounding:
      return "its sensitivity to rounding could not be tried";
    case Allowance::atomics:
    case Allowance::none:
      break;
  }
  return "its result may depend on the order of atomics";
}

Complaint complaint_about(const Contrast& contrast, const std::string& whose) {
  return {text::format("{} is {}, but {} with {} ({} of {} differ)", contrast.where, contrast.ours,
                       contrast.theirs, whose, contrast.differing, contrast.values),
          contrast.theirs, contrast.ours};
}

Complaint complaint_about_end(const Evidence& evidence) {
  if (!evidence.seen.failure) return {"it writes outside a buffer", "no such store", "a store"};
  return complaint_of(*evidence.seen.failure);
}

Complaint complaint_about(const Dissent& dissent, const Evidence& evidence) {
  const auto rivals = text::listed(dissent.rivals);
  if (dissent.contrast) return complaint_about(*dissent.contrast, rivals);
  auto complaint = complaint_about_end(evidence);
  complaint.summary += ", but not with " + rivals;
  return complaint;
}

Complaint complaint_about(const Deviation& deviation) {
  const auto* other = deviation.source == Deviation::Source::recording
                          ? "its replay on the same device"
                      : deviation.source == Deviation::Source::repeat ? "a second run"
                                                                      : "the source as it is";
  auto complaint = complaint_about(deviation.contrast, other);
  if (deviation.source == Deviation::Source::rewriting)
    complaint.summary = "with clprobe's guards " + complaint.summary;
  return complaint;
}

class Wording {
 public:
  Wording(const Ruling& ruling, const Evidence& evidence) : ruling_(ruling), evidence_(evidence) {
    const bool has_died =
        evidence.replay == Evidence::Replay::crashed || evidence.replay == Evidence::Replay::hung;
    if (ruling.is_failure()) {
      result_ =
          result_of({.failure = has_died ? evidence.seen.failure.value_or(Failure()) : Failure()});
      result_.severity = ruling.severity;
      result_.impact = Impact::everyday;
      result_.blame = ruling.blame;
      result_.advice_tested = false;
    }
    result_.checks = evidence.checks;
  }

  Result of_launch() {
    const auto& dissent = evidence_.dissent;
    switch (ruling_.kind) {
      case Kind::passed:
        result_.observed = agreement();
        break;
      case Kind::not_judged:
        skip("its replay fails: " + what_happens(evidence_.seen));
        break;
      case Kind::mistake:
        result_.mistake = mistake_of(ruling_.sign->kind);
        say({words_of(*ruling_.sign), "a kernel whose behaviour is defined",
             deed_of(*ruling_.sign)},
            "", advice_on(*ruling_.sign));
        break;
      case Kind::suspected_mistake:
        suspect(*ruling_.sign);
        break;
      case Kind::driver_is_wrong:
        blame_driver(dissent.value());
        break;
      case Kind::other_is_wrong:
        if (dissent.value().makers_for + dissent.value().makers_against == 0) {
          say(complaint_about(*dissent, evidence_),
              "Only the usual build is steady, so the other has a fault, or the kernel is "
              "undefined",
              "Install Oclgrind or another maker's driver to find out which.");
        } else {
          say(complaint_about(*dissent, evidence_),
              "The odd one out is probably " + dissent->rivals.front() + ", and this result right",
              "This launch needs no change here.");
        }
        break;
      case Kind::idle_race:
        say({words_of(evidence_.idle_race.value()), "no race", "a race"},
            "No order of the work-items changes a result, so the value may be unused",
            "Check that the value which is read there does not matter.");
        break;
      case Kind::allowed:
        allow();
        break;
      case Kind::unexplained_dissent:
        say(complaint_about(dissent.value(), evidence_),
            "Nothing shows which side is right" + doubts(),
            evidence_.is_spirv
                ? "Look for a race in the kernel. If it has none, report the result that is wrong."
                : "Add a driver of another maker with --against, or install Oclgrind.");
        break;
      case Kind::unexplained_end:
        say(dissent ? complaint_about(*dissent, evidence_) : complaint_about_end(evidence_),
            "No experiment shows whose fault that is" + doubts(),
            evidence_.replay == Evidence::Replay::hung
                ? "Check that its loops end. If it is only slow, raise --timeout."
                : "Check its indices and pointers against the sizes of its buffers.");
        break;
      case Kind::unexplained_deviation:
        deviate(evidence_.deviation.value());
        break;
    }
    return std::move(result_);
  }

  Result of_recording(const std::string& driver, const std::string& home) {
    if (ruling_.kind == Kind::mistake) return of_launch();
    auto here = evidence_.agreeing;
    here.insert(here.begin(), home);
    if (ruling_.kind == Kind::passed)
      result_.observed = driver + " agrees with " + text::listed(here);
    if (ruling_.kind == Kind::not_judged) skip("this device's own result is in doubt");
    if (!ruling_.is_failure()) return std::move(result_);
    const auto& deviation = evidence_.deviation.value();
    auto complaint = complaint_about(deviation.contrast, text::listed(here));
    complaint.summary = "as recorded on " + driver + ", " + complaint.summary;
    say(complaint,
        ruling_.kind == Kind::allowed
            ? text::format("That may be allowed: {}", words_of(deviation.allowance))
        : ruling_.kind == Kind::driver_is_wrong ? driver + " is probably the odd one out"
                                                : "Nothing shows which side is right",
        ruling_.kind == Kind::driver_is_wrong
            ? "Report it to that driver's maker, with these files."
            : "Run it with a driver of another maker as well.");
    return std::move(result_);
  }

 private:
  void say(Complaint complaint, const std::string& conclusion, std::string advice) {
    result_.summary = complaint.summary + (conclusion.empty() ? "" : ". " + conclusion);
    result_.expected = std::move(complaint.expected);
    result_.observed = std::move(complaint.observed);
    result_.advice = std::move(advice);
  }

  void skip(const std::string& why) {
    result_.outcome = Outcome::skipped;
    result_.reason = "cannot judge: " + why;
    result_.prevented_by = evidence_.seen.is(Failure::Kind::hang) ? "timeout" : "error";
    if (evidence_.seen.is(Failure::Kind::hang)) result_.reason += ". Raise --timeout";
  }

  std::string agreement() const {
    const auto* open =
        evidence_.has_open_values ? ", apart from rounding or the order of atomics" : "";
    if (evidence_.agreeing.empty()) return text::format("no experiment changes its result{}", open);
    return "it agrees with " + text::listed(evidence_.agreeing) + open;
  }

  std::string doubts() const {
    if (evidence_.is_clean) return "";
    if (evidence_.is_spirv) return ". In SPIR-V no experiment looks for a race";
    if (evidence_.may_diverge) return ". A barrier may be one that only some work-items reach";
    return ". Oclgrind has not checked all of it, so a race is not ruled out";
  }

  void suspect(const Sign& sign) {
    auto complaint =
        Complaint{words_of(sign), "a kernel whose behaviour is defined", deed_of(sign)};
    const bool is_here =
        std::any_of(sign.showings.begin(), sign.showings.end(),
                    [](const Showing& one) { return one.is_home && one.usual == Shown::yes; });
    if (!is_here && evidence_.dissent) {
      complaint = complaint_about(*evidence_.dissent, evidence_);
      complaint.summary += ". There " + deed_of(sign) + lines_of(sign);
    }
    say(complaint,
        evidence_.is_binary
            ? "That is probably the kernel's mistake, but a binary allows no second build"
            : "That is the kernel's mistake or a driver's fault, and nothing here tells which",
        evidence_.is_binary ? "Watch it again with --from-source." : advice_on(sign));
  }

  void blame_driver(const Dissent& dissent) {
    const bool knows_right = dissent.makers_against > 0;
    std::string conclusion =
        "This driver contradicts itself, and no experiment finds a mistake in the kernel";
    if (knows_right) {
      conclusion =
          text::format("This driver is {} the odd one out",
                       ruling_.severity == Severity::violation ? "almost surely" : "probably");
    }
    conclusion += doubts();
    if (evidence_.may_overflow)
      conclusion += ". A signed overflow in the kernel could also cause it";
    text::Strings ways;
    if (dissent.is_cured_by_setting) ways.push_back("set " + evidence_.setting);
    if (dissent.is_cured_unoptimised) ways.emplace_back("build with -cl-opt-disable");
    if (dissent.is_cured_in_single_items) ways.emplace_back("launch it in groups of 1");
    say(complaint_about(dissent, evidence_), conclusion,
        ways.empty()
            ? "Spell the kernel in another way. --save writes a test file to try that with, "
              "and to report."
            : text::format("For the {} result, {}.", knows_right ? "right" : "other",
                           text::join(ways, ", or ")));
    if (dissent.contrast) result_.fault = "The result depends on the driver, or on its settings";
    result_.advice_tested = !ways.empty();
    result_.spec = spec::c("the-opencl-c-programming-language");
    result_.runs = 2;
    result_.failures = dissent.is_sometimes_right ? 1 : 2;
    if (dissent.is_sometimes_right) result_.repeatability = Repeatability::flaky;
  }

  void allow() {
    const auto& dissent = evidence_.dissent;
    const bool is_dissent = dissent && dissent->allowance != Allowance::none;
    const auto allowance = is_dissent ? dissent->allowance : evidence_.deviation.value().allowance;
    say(is_dissent ? complaint_about(*dissent, evidence_)
                   : complaint_about(evidence_.deviation.value()),
        text::format("That may be allowed: {}", words_of(allowance)),
        "Check whether the program can bear such a difference.");
  }

  void deviate(const Deviation& deviation) {
    if (deviation.source == Deviation::Source::recording && evidence_.has_overlapping_buffers) {
      say(complaint_about(deviation),
          "Two of its buffers overlap, and a driver need not keep a store to one of them",
          "Pass the whole buffer once, and the offsets as further arguments.");
    } else if (deviation.source == Deviation::Source::recording) {
      say(complaint_about(deviation),
          "Something else in the program may use that memory at the same time",
          "Look for a missing wait: on another queue, in an out-of-order one, or on mapped or host "
          "memory.");
    } else {
      say(complaint_about(deviation), "No experiment shows whose fault that is" + doubts(),
          "Look for a race in the kernel, or a value that it does not initialise.");
    }
  }

  const Ruling& ruling_;
  const Evidence& evidence_;
  Result result_;
};

}  // namespace

std::string not_run(std::string_view why) { return check_not_run + std::string(why); }

std::string not_run(const Observation& seen) { return not_run(what_happens(seen)); }

std::string check_name_of(const Build& build, const Replayer& replayer, std::size_t home) {
  if (build.device != home) return replayer.devices()[build.device].name;
  if (build.mode == Build::Mode::setting) return replayer.setting_of(home);
  return build.mode == Build::Mode::unoptimised ? check::unoptimised : "groups of 1";
}

std::string name_of(const Build& build, const Replayer& replayer, std::size_t home) {
  const auto name = check_name_of(build, replayer, home);
  return build.device == home && build.mode == Build::Mode::unoptimised
             ? "this driver's " + name + " build"
             : name;
}

Result result_for(const Ruling& ruling, const Evidence& evidence) {
  return Wording(ruling, evidence).of_launch();
}

Result result_for_recording(const Ruling& ruling, const Evidence& evidence,
                            const std::string& driver, const std::string& home) {
  return Wording(ruling, evidence).of_recording(driver, home);
}

}  // namespace clprobe::experiment
