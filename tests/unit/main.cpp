#define CATCH_CONFIG_RUNNER
#include "catch.hpp"
#include "real_device.hpp"
#include "worker/serving.hpp"

int main(int count, char** words) {
  // The tests of the pool and the fixture start this executable as their workers.
  if (count == 2 && std::string_view(words[1]) == clprobe::worker_argument) {
    return clprobe::serve_supervisor(fixture_probes);
  }
  return Catch::Session().run(count, words);
}
