#include "cli/catalogs.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/reproducers.hpp"
#include "model/input_error.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// In the form that the file's ending asks for.
void save(const std::string& file, const Reproducer& reproducer, Reproducers& maker) try {
  const bool is_test_file = text::lower(file).ends_with(".cl");
  os::replace_file(file, is_test_file ? maker.as_test_file(reproducer.result) : reproducer.program);
} catch (const NotExpressible& limit) {
  throw InputError(
      text::format("{} cannot be a test file, because {}. Write it as C, with -o FILE.c",
                   reproducer.result.id, limit.what()));
}

// From the first device on which the probe fails, or else the first on which it passes.
void write_one(const Probe& probe, const Survey& survey, const Arguments& arguments) {
  Reproducer chosen;
  std::unique_ptr<Reproducers> maker;
  const DeviceReport* device = nullptr;
  for (std::size_t i = 0; i < survey.targets.size() && !chosen.result.failed(); ++i) {
    auto other_maker = std::make_unique<Reproducers>(survey.targets[i], survey.report.devices[i]);
    auto candidate = other_maker->of(probe);
    if (!chosen.program.empty() && !candidate.result.failed()) continue;
    chosen = std::move(candidate);
    maker = std::move(other_maker);
    device = &survey.report.devices[i];
  }
  if (chosen.program.empty()) {
    throw InputError(text::format("{} has no reproducer, because {}", probe.id, chosen.why_none));
  }
  for (const auto& file : arguments.outputs) save(file, chosen, *maker);
  if (arguments.outputs.empty()) print(chosen.program);
  complain(text::format("{} {} on [{}] {}", probe.id, chosen.result.failed() ? "fails" : "passes",
                        device->number, device->name));
}

void write_many(const std::vector<const Probe*>& probes, const Survey& survey, SaveFolder& folder) {
  for (std::size_t i = 0; i < survey.targets.size(); ++i) {
    const auto& device = survey.report.devices[i];
    Reproducers reproducers(survey.targets[i], device);
    for (const auto* probe : probes) {
      save_reproducer(folder, device, survey.targets.size() > 1, reproducers.of(*probe));
    }
  }
}

ExitCode repro(const Arguments& arguments) {
  const auto catalog = load_catalog({}).catalog;
  const bool many = !arguments.repro_folder.empty();
  if (many && !arguments.outputs.empty()) throw InputError("give either -o or --repro-dir");
  const auto probes =
      many ? named_probes(catalog, {arguments.operands})
           : std::vector{&probe_with_id(catalog, sole_operand(arguments, "probe id"))};
  check_not_written(arguments, arguments.icds);
  check_not_written(arguments, {arguments.loader});
  for (const auto& file : arguments.outputs) check_writable(file);
  std::optional<SaveFolder> folder;
  if (many) folder.emplace(arguments.repro_folder);

  auto survey = survey_machine(survey_settings(arguments));
  if (!survey.report.complete) return ExitCode::interrupted;
  keep_devices(survey, arguments.devices);
  if (survey.targets.empty()) {
    complain("no device was found. 'clprobe doctor' says why.");
    return ExitCode::no_device;
  }
  if (folder) {
    write_many(probes, survey, *folder);
    return folder->finish(ExitCode::success);
  }
  write_one(*probes.front(), survey, arguments);
  return ExitCode::success;
}

}  // namespace

Command repro_command() {
  return {"repro",
          "Write a standalone C program, or a test file, that shows a probe's result",
          {{"ID", "", "The probe; with --repro-dir, any number of patterns", &Arguments::operands},
           option::output_instead(),
           {"--repro-dir", "DIR", "Write one for each probe that matches, into this folder",
            &Arguments::repro_folder},
           option::device(),
           option::icd(),
           option::loader(),
           option::timeout()},
          {{"clprobe repro smoke.read-back -o bug.c",
            "Write bug.c for the first device on which the probe fails. Build it with "
            "'cc bug.c -lOpenCL'"},
           {"clprobe repro smoke.read-back -o bug.cl", "Write a test file for 'clprobe run'"}},
          repro};
}

}  // namespace clprobe
