#include "cli/catalogs.hpp"

#include "battery.hpp"
#include "cli/outputs.hpp"
#include "launch/file_probes.hpp"
#include "model/input_error.hpp"
#include "pool/worker_process.hpp"

namespace clprobe {

Catalog smoke_chain() {
  Catalog whole;
  probes::add_smoke(whole);
  Catalog chain;
  for (const auto& probe : whole.probes()) {
    if (probe.isolation == Isolation::none) chain.add(probe);
  }
  return chain;
}

launch::FileChoice file_choice(const Arguments& arguments, const text::Strings& files) {
  return {files, arguments.build_options,
          [&arguments](const std::string& path) { check_not_written(arguments, {path}); }};
}

void check_some_loaded(bool has_any, const text::Strings& problems) {
  if (os::interrupted()) throw Interrupted();
  if (has_any) return;
  throw InputError(problems.empty() ? "the files only include each other: name one of them"
                                    : text::join(problems, "\n"));
}

LoadedCatalog load_catalog(const launch::FileChoice& choice) {
  if (choice.files.empty()) {
    if (!choice.build_options.empty()) throw InputError("--options needs a file to build");
    return {probes::battery()};
  }
  LoadedCatalog loaded{smoke_chain()};
  const auto smoke_probes = loaded.catalog.probes().size();
  loaded.problems = launch::add_files(loaded.catalog, choice);
  check_some_loaded(loaded.catalog.probes().size() > smoke_probes, loaded.problems);
  return loaded;
}

}  // namespace clprobe
