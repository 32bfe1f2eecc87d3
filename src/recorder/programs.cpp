#include "recorder/programs.hpp"

#include <unordered_map>
#include <utility>

#include "recorder/folder.hpp"
#include "recorder/native.hpp"

namespace clprobe::recorder {
namespace {

struct ProgramState {
  std::string_view kind;
  std::string content;
  SavedProgram saved;  // once it is built
  std::map<cl_uint, std::string> constants;
  std::vector<std::uint64_t> library;  // its units, if it is one

  // None unless all can be built again.
  std::vector<std::uint64_t> units() const {
    const bool is_whole = saved.gap == recording::Gap::none &&
                          (kind == recording::source_kind || kind == recording::spirv_kind);
    return library.empty() && is_whole ? std::vector{saved.hash} : library;
  }
};

struct Programs {
  std::unordered_map<cl_program, ProgramState> states;
  std::unordered_map<std::size_t, SavedProgram> origins;  // of binaries, by their hashes
};

SavedProgram save_program(const ProgramState& program, const std::string& options,
                          const GivenHeaders& given = {}) {
  const auto folder = native::working_folder();
  std::string whole;
  const auto add = [&](std::initializer_list<std::string_view> texts) {
    for (const auto text : texts) {
      const std::uint64_t length = text.size();
      whole.append(reinterpret_cast<const char*>(&length), sizeof length).append(text);
    }
  };
  add({program.kind, folder, options, program.content});
  for (const auto& [id, bytes] : program.constants) add({std::to_string(id), bytes});
  if (program.kind == recording::source_kind) {
    for (const auto& header : headers_of(program.content, options, folder, given))
      add({header.includer, header.name, header.path, header.content});
  }
  const auto hash = std::hash<std::string>()(whole);
  return {hash, save_file(std::to_string(hash) + recording::program_suffix, whole)};
}

// For a program whose parts are not all known. Asking can make a driver compile every kernel.
SavedProgram save_binary_of(Driver& driver, cl_program program) {
  const auto query = driver.real.clGetProgramInfo;
  if (ask<cl_uint>(query, program, CL_PROGRAM_NUM_DEVICES) != 1) return {};
  std::string binary(ask<std::size_t>(query, program, CL_PROGRAM_BINARY_SIZES), '\0');
  char* start = binary.data();
  if (binary.empty() || query(program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr) != 0)
    return {};
  return save_program({recording::binary_kind, std::move(binary)}, "");
}

}  // namespace

void note_created(Driver& /*driver*/, cl_program program) {
  with_lock<Programs>([&](Programs& programs) { programs.states.erase(program); });
}

void note_content(cl_program program, std::string_view kind, std::string content) {
  with_lock<Programs>([&](Programs& programs) {
    const auto origin = programs.origins.find(std::hash<std::string>()(content));
    programs.states[program] = kind == recording::binary_kind && origin != programs.origins.end()
                                   ? ProgramState{.saved = origin->second}
                                   : ProgramState{kind, std::move(content)};
  });
}

std::string content_of(cl_program program) {
  return with_lock<Programs>([&](Programs& all) { return all.states[program].content; });
}

void note_constant(cl_program program, cl_uint id, std::string bytes) {
  with_lock<Programs>([&](Programs& all) { all.states[program].constants[id] = std::move(bytes); });
}

void note_binary_of(cl_program program, std::string_view binary) {
  with_lock<Programs>([&](Programs& programs) {
    if (const auto saved = programs.states[program].saved; saved.hash != 0)
      programs.origins[std::hash<std::string_view>()(binary)] = saved;
  });
}

SavedProgram note_build(cl_program program, const char* options, const GivenHeaders& given) {
  return with_lock<Programs>([&](Programs& programs) {
    auto& state = programs.states[program];
    if (state.content.empty()) return state.saved;
    return std::exchange(state.saved,
                         save_program(state, options != nullptr ? options : "", given));
  });
}

void undo_build(cl_program program, SavedProgram before) {
  with_lock<Programs>([&](Programs& programs) { programs.states[program].saved = before; });
}

void note_release(cl_program program) {
  with_lock<Programs>(
      [&](Programs& programs) { programs.states[program].content = std::string(); });
}

void note_link(cl_program linked, std::span<const cl_program> inputs, const char* options) {
  const std::string words = options != nullptr ? options : "";
  with_lock<Programs>([&](Programs& programs) {
    auto& state = programs.states[linked];
    std::vector<std::uint64_t> units;
    bool is_known = !inputs.empty();
    for (auto* input : inputs) {
      const auto& part = programs.states[input];
      const auto own = part.units();
      is_known = is_known && !own.empty() && part.kind == programs.states[inputs.front()].kind;
      units.insert(units.end(), own.begin(), own.end());
    }
    if (!is_known) {
      if (inputs.size() == 1) state.saved = programs.states[inputs.front()].saved;
    } else if (words.find("-create-library") != words.npos) {
      state = {.kind = programs.states[inputs.front()].kind, .library = units};
    } else if (units.size() == 1 && words.find('-') == words.npos) {
      state.saved = {units.front(), recording::Gap::none};
    } else {
      std::string hashes;
      for (const auto hash : units) hashes += std::to_string(hash) + " ";
      state.saved = save_program({recording::link_kind, hashes}, words);
    }
  });
}

std::uint64_t hash_of_saved(cl_program program) {
  return with_lock<Programs>([&](Programs& all) { return all.states[program].saved.hash; });
}

SavedProgram saved_form_of(Driver& driver, cl_program program) {
  auto saved = with_lock<Programs>([&](Programs& all) { return all.states[program].saved; });
  if (saved.hash != 0) return saved;
  saved = save_binary_of(driver, program);
  return with_lock<Programs>([&](Programs& all) { return all.states[program].saved = saved; });
}

}  // namespace clprobe::recorder
