#include "experiment/trials.hpp"

#include <algorithm>
#include <cstring>

#include "launch/keywords.hpp"
#include "launch/values.hpp"
#include "os/parallel.hpp"
#include "probe/launch.hpp"
#include "runner/symptom.hpp"
#include "text/format.hpp"

namespace clprobe::experiment {
namespace {

using kernel_source::GuardedKernel;
using launch::Data;
using launch::KernelTest;
using launch::TestArgument;

Data in_file(const std::string& file, std::string_view bytes, const launch::DataType& type) {
  os::write_file(file, bytes);
  return {
      .type = type, .count = bytes.size() / type.size(), .fill = Data::Fill::file, .file = file};
}

// Gives the launch its control buffer, and room for the bands of its local arguments.
void add_control(launch::Launch& launch, const GuardedKernel& kernel, const Variant& variant,
                 const std::string& folder) {
  const bool logs = variant.rewriting.guards && variant.rewriting.guards->logs;
  std::vector<std::uint32_t> words(kernel.word_of_log(logs ? GuardedKernel::logged_items : 0));
  words[GuardedKernel::local_fill_word] = variant.local_fill;
  words[GuardedKernel::local_band_word] = variant.bands;
  for (auto& argument : launch.arguments) {
    const auto& own = argument.kind == TestArgument::Kind::alias
                          ? launch.arguments.at(argument.same_as)
                          : argument;
    // A pointer that is set to another may rightly go further.
    const auto reach = kernel.steady_pointers.contains(argument.index) ? argument.reach : 0;
    // If a macro stands for several parameters, it is unknown which is which.
    // From within its memory, an index may be negative.
    if (kernel.parameters == launch.arguments.size() && own.size() < UINT32_MAX &&
        (argument.offset == 0 || reach > 0)) {
      words[GuardedKernel::first_size_word + argument.index] =
          std::min(reach > 0 ? reach : SIZE_MAX, own.size() - argument.offset);
    }
    if (!argument.is_local()) continue;
    argument.input = {.type = {element_type<cl_uchar>()},
                      .count = argument.size() + kernel_source::local_band_before +
                               kernel_source::local_band_after,
                      .fill = Data::Fill::null};
  }
  launch.arguments.push_back(
      {launch.arguments.size(), TestArgument::Kind::buffer,
       in_file(folder + "/control", bytes_of(words), {element_type<cl_uint>()})});
}

std::size_t element_size(const Declared& declared) {
  if (const auto type = launch::type_named(declared.type)) return type->size();
  return declared.layout ? declared.layout->size : 1;
}

Output::Memory slice_of(const Output::Memory& memory, std::size_t start, std::size_t size) {
  if (!memory.after) return {};
  const auto before = std::make_shared<const std::string>(*memory.before, start, size);
  const auto after = std::make_shared<const std::string>(*memory.after, start, size);
  return {before, *before == *after ? before : after};
}

}  // namespace

bool Output::has_died() const {
  if (!seen.failure || seen.is(Failure::Kind::killed)) return false;
  const auto step = step_of(seen.failure->call);
  if (seen.failure->ends_worker()) return step == "launch" || step == "call" || step == "release";
  // A GPU reports a stray access from the next call that waits for it.
  return text::matches_any({"clFinish", "clEnqueueRead*"}, seen.failure->call);
}

Trials::Trials(Replayer& runner, Program& source, launch::Launch given, bool may_hang)
    : replayer(runner),
      program(source),
      launch(std::move(given)),
      traits(source.traits_of(launch.kernel)),
      may_hang_(may_hang) {
  const auto& arguments = launch.arguments;
  if (std::none_of(arguments.begin(), arguments.end(),
                   [](const TestArgument& one) { return one.recorded.has_value(); }))
    return;
  auto& memories = recorded_.emplace().memories;
  for (const auto& argument : arguments) {
    if (!argument.has_own_memory()) continue;
    const auto before = shared(argument.index, starting_bytes(argument, {}));
    memories[argument.index] = {
        before,
        argument.recorded ? shared(argument.index, expanded(*argument.recorded, 0)) : before};
  }
}

Bytes Trials::shared(std::size_t argument, std::string bytes) {
  const std::lock_guard lock(mutex_);
  for (auto [known, end] = contents_.equal_range(argument); known != end; ++known) {
    if (*known->second == bytes) return known->second;
  }
  return contents_.emplace(argument, std::make_shared<const std::string>(std::move(bytes)))->second;
}

double Trials::items() const { return static_cast<double>(Extent(launch.global).items()); }

bool Trials::has(const Build& build) const {
  if (program.is_native()) return build == Build{program.home()};
  if (program.is_spirv() && build.device == replayer.oclgrind()) return false;
  if (build.mode == Build::Mode::single_items) {
    // A GPU takes dozens of times as long for such groups.
    constexpr double most_on_a_gpu = 1U << 16U;
    return !traits.uses_groups && !traits.may_wait && !traits.reads_machine &&
           (!replayer.is_gpu(build.device) || items() <= most_on_a_gpu);
  }
  return build.mode != Build::Mode::setting || !replayer.setting_of(build.device).empty();
}

// A loop may never end once its numbers have changed.
bool Trials::is_safe(const Variant& variant) const {
  if (!replayer.is_gpu(variant.build.device)) return true;
  const auto& rewriting = variant.rewriting;
  const bool changes_numbers = rewriting.nudge != 0 || rewriting.drops_atomics ||
                               rewriting.flushes || rewriting.has_float_literals;
  return !may_hang_ && (traits.loops_end || !changes_numbers);
}

launch::Launch Trials::launch_for(const Variant& variant, const std::string& folder) {
  auto changed = launch;
  if (variant.build.mode == Build::Mode::single_items) changed.local.assign(changed.dimensions, 1);
  for (auto& argument : changed.arguments) {
    if (argument.kind == TestArgument::Kind::buffer &&
        argument.access == TestArgument::Access::write_only)
      argument.unwritten = {{0, argument.size()}};
    if (variant.filled_argument.value_or(argument.index) != argument.index)
      argument.unwritten.clear();
    if (variant.rewriting.nudge == 0 || !argument.input || argument.is_local()) continue;
    argument.input = in_file(text::format("{}/nudged-{}", folder, argument.index),
                             nudged_values(starting_bytes(argument, {}),
                                           readings_.at(argument.index), variant.rewriting.nudge),
                             argument.input->type);
  }
  return changed;
}

Output Trials::run_once(const Variant& variant) {
  const auto device = variant.build.device;
  // As it is, the program keeps all its kernels, since a fault of the driver may depend on them.
  const auto& [text, guarded_kernels] =
      program.text(variant.rewriting, device == program.home(),
                   variant.rewriting != Rewriting() ? launch.kernel : "");
  const os::TemporaryFolder folder;
  KernelTest test{.program = text,
                  .check = KernelTest::Check::capture,
                  .launch = launch_for(variant, folder.path()),
                  .folder = folder.path(),
                  .patterns = {variant.bands, variant.buffer_fill}};
  if (device == replayer.oclgrind()) test.patterns.bands.reset();
  Output output;
  if (const auto found = guarded_kernels.find(launch.kernel); found != guarded_kernels.end()) {
    output.guarded = &found->second;
    add_control(test.launch, found->second, variant, folder.path());
  }
  output.seen = replayer.run(variant.build, test);
  if (!output.has_ended()) return output;
  for (const auto& argument : test.launch.arguments) {
    if (!argument.has_own_memory()) continue;
    const auto index = argument.index;
    const auto file = text::format("{}/{}", folder.path(), index);
    auto bytes = starting_bytes(argument, variant.buffer_fill);
    if (index == launch.arguments.size()) {
      if (os::exists(file)) bytes = os::read_file(file, bytes.size());
      output.control.resize(bytes.size() / sizeof(std::uint32_t));
      std::memcpy(output.control.data(), bytes.data(), bytes.size());
      continue;
    }
    const auto before = shared(index, std::move(bytes));
    output.memories[index] = {
        before, os::exists(file) ? shared(index, os::read_file(file, argument.size())) : before};
  }
  for (const auto& overrun : output.seen.facts["overruns"]) {
    if (overrun[0].get<std::size_t>() < launch.arguments.size())
      output.overruns.push_back({overrun[0].get<std::size_t>(), overrun[1].get<std::size_t>(),
                                 overrun[2].get<std::size_t>()});
  }
  return output;
}

// Guards that do not build, or do not fit the device, are given up step by step. On a CPU, checked
// indices can also take more stack than a large group has.
Output Trials::run(Variant variant) {
  const Rewriting without_source{.nudge = program.is_spirv() ? variant.rewriting.nudge : 0};
  if (!has(variant.build) || (program.is_binary() && variant.rewriting != without_source))
    return {{.obstacle = Obstacle{Obstacle::Kind::inapplicable}}};
  if (!is_safe(variant)) return {{.obstacle = Obstacle{Obstacle::Kind::risky}}};
  // Each experiment on a launch that hangs would cost the whole time-out, and show nothing.
  const auto plain = outputs_.find({{program.home()}});
  if (plain != outputs_.end() && plain->second.seen.is(Failure::Kind::hang) &&
      (variant != Variant{variant.build} || variant.build.mode == Build::Mode::single_items))
    return {plain->second.seen};
  using Checks = kernel_source::Guards::Checks;
  auto& guards = variant.rewriting.guards;
  while (true) {
    auto output = run_once(variant);
    if (output.has_ended() || variant.needs_guards) return output;
    if (!guards) {
      // Any rewriting can lower a kernel's largest group, and the order as given needs none.
      if (output.has_died() || !variant.rewriting.order || variant.rewriting.changes_order())
        return output;
      variant.rewriting.order.reset();
      continue;
    }
    if (output.has_died() &&
        (guards->checks != Checks::indices || output.seen.is(Failure::Kind::hang) ||
         replayer.is_gpu(variant.build.device)))
      return output;
    if (guards->checks == Checks::pointers) return output;
    if (std::exchange(guards->checks, Checks::none) == Checks::none) guards.reset();
  }
}

void Trials::prepare(const std::vector<Variant>& variants) {
  std::vector<Variant> missing;
  for (const auto& variant : std::set(variants.begin(), variants.end())) {
    if (!outputs_.contains(variant)) missing.push_back(variant);
    for (const auto& argument : launch.arguments) {
      if (variant.rewriting.nudge != 0 && argument.input) reading_of(argument.index);
    }
  }
  std::vector<Output> made(missing.size());
  os::in_parallel(missing.size(), missing.size(),
                  [&](std::size_t i) { made[i] = run(missing[i]); });
  for (std::size_t i = 0; i < missing.size(); ++i) outputs_[missing[i]] = std::move(made[i]);
}

const Output& Trials::of(const Variant& variant) {
  if (!outputs_.contains(variant)) prepare({variant});
  return outputs_.at(variant);
}

Declared Trials::declared(std::size_t argument) {
  if (program.is_spirv()) {
    const auto all = parameters_of(program.modules(), launch.kernel);
    if (argument >= all.size()) return {};
    const auto& [name, type, layout] = all[argument];
    // A compiler gives this type to a pointer whose own it has forgotten.
    if (type == "uchar" && traits.casts_pointers) return {name};
    return {name, type, layout};
  }
  const auto spelling = signature_entry("spellings", argument);
  return {signature_entry("names", argument), signature_entry("types", argument),
          layout_of(program.outline(), spelling.substr(spelling.rfind(' ') + 1)),
          spelling == "void"};
}

// Arguments that enter one memory at several places may each read it in their own way.
Reading Trials::reading_of_memory(std::size_t owner, const Output::Memory& sample) {
  const auto& given = launch.arguments.at(owner);
  const auto own = declared(owner);
  auto whole = reading_for(given, own, program, traits, sample);
  if (!launch.is_entered_within(owner)) return whole;
  std::map<std::size_t, std::size_t> pointers;  // the first argument at each offset
  bool is_uniform = true;
  for (const auto& one : launch.arguments) {
    if (one.index != owner && (one.kind != TestArgument::Kind::alias || one.same_as != owner))
      continue;
    if (one.offset < given.size()) pointers.emplace(one.offset, one.index);
    is_uniform = is_uniform && one.offset % element_size(own) == 0 &&
                 (one.index == owner ||
                  (launch::type_named(own.type) && declared(one.index).type == own.type));
  }
  if (is_uniform) return whole;
  for (auto pointer = pointers.begin(); pointer != pointers.end(); ++pointer) {
    const auto& [origin, argument] = *pointer;
    auto type = declared(argument);
    // Pointers this close may be to the members of one array of structs.
    constexpr std::size_t farthest_member = 60;
    const auto is_of_other_type = [&](const auto& near) {
      return declared(near.second).type != type.type;
    };
    if (std::any_of(pointers.lower_bound(origin - std::min(origin, farthest_member)), pointer,
                    is_of_other_type))
      type = {type.name};
    const auto step = element_size(type);
    // What lies before all pointers is reached by a negative index.
    const auto start = pointer == pointers.begin() ? origin % step : origin;
    const auto end =
        std::next(pointer) != pointers.end() ? std::next(pointer)->first : given.size();
    const auto size = end - start < step ? end - start : (end - start) / step * step;
    const TestArgument bytes{argument, TestArgument::Kind::buffer,
                             Data{.type = {element_type<cl_uchar>()}, .count = size}};
    auto& part = whole.parts.emplace_back(
        reading_for(bytes, type, program, traits, slice_of(sample, start, size)));
    std::tie(part.start, part.end, part.argument, part.origin) =
        std::tie(start, end, argument, origin);
  }
  return whole;
}

std::string Trials::signature_entry(const char* list, std::size_t argument) {
  for (std::size_t i = 0; !signature_ && i < replayer.devices().size(); ++i) {
    const auto device = (program.home() + i) % replayer.devices().size();
    if (!has({device})) continue;
    auto seen =
        replayer.run({device}, {program.text({}, device == program.home(), launch.kernel).program,
                                KernelTest::Check::signature,
                                {.kernel = launch.kernel}});
    if (!seen.facts.empty()) signature_ = std::move(seen.facts);
  }
  if (!signature_) signature_.emplace();
  const auto* entries = held<Values>(field(*signature_, list));
  return entries != nullptr && argument < entries->size() ? to_text((*entries)[argument]) : "";
}

const Reading& Trials::reading_of(std::size_t argument) {
  if (const auto known = readings_.find(argument); known != readings_.end()) return known->second;
  Output::Memory sample;
  for (const auto& [variant, output] : outputs_) {
    if (variant == Variant{variant.build} && output.memories.contains(argument) &&
        (!sample.before || sample.before == sample.after))
      sample = output.memories.at(argument);
  }
  return readings_[argument] = reading_of_memory(argument, sample);
}

std::string Trials::name_of(std::size_t argument) {
  const auto name = declared(argument).name;
  return text::format("argument {}{}", argument, name.empty() ? "" : " (" + name + ")");
}

Differences Trials::differences(const Output& ours, const Output& theirs) {
  Differences all;
  for (const auto& [argument, own] : ours.memories) {
    const auto& other = theirs.memories.at(argument);
    if (!stores_differ(own, other)) continue;
    if (auto found = differences_in(own, other, reading_of(argument)); !found.empty())
      all[argument] = std::move(found);
  }
  return all;
}

Contrast Trials::contrast(const Differences& differences, const Output& ours,
                          const Output& theirs) {
  const auto& [argument, offsets] = *differences.begin();
  const auto& reading = reading_of(argument);
  const auto offset = offsets.front();
  const auto value_in = [&, index = argument](const Output& output) {
    return describe_element(reading.bits_at(*output.memories.at(index).after, offset),
                            reading.scalar_at(offset).type);
  };
  const auto& given = launch.arguments[argument];
  if (!reading.parts.empty()) {
    const auto& part = reading.part_at(offset);
    const auto index = static_cast<std::int64_t>((offset - part.start) / part.size) -
                       static_cast<std::int64_t>((part.origin - part.start) / part.size);
    const auto& scalar = part.scalar_at(offset);
    const auto member =
        part.vector && part.vector->width > 1
            ? std::string(".s") + "0123456789abcdef"[scalar.offset / scalar.type.size]
            : scalar.path;
    const std::size_t differing =
        std::lower_bound(offsets.begin(), offsets.end(), part.end) - offsets.begin();
    return {text::format("{} [{}]{}", name_of(part.argument), index, member), value_in(ours),
            value_in(theirs), differing, (part.end - part.start) / part.size * part.scalars.size()};
  }
  const auto place =
      reading.vector
          ? place_of(given, *reading.vector, offset / reading.vector->scalar.size)
          : text::format("[{}]{}", offset / reading.size, reading.scalar_at(offset).path);
  return {name_of(argument) + " " + place, value_in(ours), value_in(theirs), offsets.size(),
          given.size() / reading.size * reading.scalars.size()};
}

}  // namespace clprobe::experiment
