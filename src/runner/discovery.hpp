#pragma once

#include <string>
#include <vector>

#include "pool/worker_process.hpp"

namespace clprobe {

// What workers with one set-up could see.
struct Discovery {
  Loaded loaded;
  Found found;
  // Crashes and hangs, without ids. One that cost a single property has it as its subject.
  std::vector<Result> deaths;
  std::string output;

  text::Strings device_names() const;  // each with its platform's
};

// Goes on past a query that ends the worker, without that property. Throws Interrupted.
Discovery discover(const WorkerSetup& setup, bool names_only);

// One worker, names only, and no second chance: for experiments. Throws Interrupted.
Discovery glance(const WorkerSetup& setup);

}  // namespace clprobe
