#include "fuzz/edits.hpp"

#include <algorithm>
#include <set>

#include "fuzz/expressions.hpp"
#include "fuzz/interpreter.hpp"
#include "fuzz/tidying.hpp"

namespace clprobe::fuzz {
namespace {

using Edits = std::vector<Edit>;

Expression constant(const Shape& shape, Bits value) {
  return literal(shape, shape.type.is_float() ? as_bits(static_cast<double>(value)) : value);
}

// Puts what `replacement` gives in the place of each statement that it gives something for.
void rewrite(Block& block, const std::function<std::optional<Block>(Statement&)>& replacement) {
  Block result;
  for (auto& statement : block) {
    if (auto others = replacement(statement)) {
      result.insert(result.end(), others->begin(), others->end());
      continue;
    }
    for (auto& inner : statement.blocks) rewrite(inner, replacement);
    result.push_back(std::move(statement));
  }
  block = std::move(result);
}

Edit on_statement(const Statement& target, const std::function<Block(Statement&)>& change) {
  return [id = target.id, change](Program& program) {
    rewrite(program.body, [&](Statement& statement) {
      return statement.id == id ? std::optional(change(statement)) : std::nullopt;
    });
  };
}

Edit removal_of(std::span<const Statement> statements) {
  std::set<std::size_t> ids;
  for (const auto& statement : statements) ids.insert(statement.id);
  return [ids](Program& program) {
    rewrite(program.body, [&](Statement& statement) {
      return ids.contains(statement.id) ? std::optional(Block()) : std::nullopt;
    });
  };
}

Edit replacement_of(const Expression& target, Expression other) {
  return [id = target.id, other = std::move(other)](Program& program) {
    bool is_done = false;
    for_each_expression(program.body, [&](Expression& part) {
      if (part.id == id && !std::exchange(is_done, true)) part = other;
    });
  };
}

bool is_variable(const Expression& expression, std::size_t number) {
  return expression.kind == Expression::Kind::variable && expression.value == number;
}

// Drops all that stores to the variable, and puts `value` wherever it is read.
Edit elimination_of(std::size_t number, Expression value) {
  return [number, value = std::move(value)](Program& program) {
    rewrite(program.body, [&](Statement& statement) {
      const bool goes = statement.stores() && uses_in({&statement, 1})[number].is_written &&
                        uses_in(statement.expressions[0]).contains(number);
      return goes ? std::optional(Block()) : std::nullopt;
    });
    for_each_expression(program.body, [&](Expression& part) {
      if (part.kind == Expression::Kind::either && uses_in(part)[number].is_written)
        part = constant(part.shape, 1);
      if (is_variable(part, number)) part = value;
    });
  };
}

void add_variable_edits(const Program& program, Edits& edits) {
  for (const auto& [number, use] : uses_in(program.body)) {
    const auto& variable = program.variables[number];
    if (use.is_written) edits.push_back(elimination_of(number, constant(variable.shape, 1)));
    if (variable.space == Variable::Space::member)
      edits.emplace_back(
          [at = number](Program& other) { other.variables[at].space = Variable::Space::own; });
  }
}

void add_statement_edits(const Block& block, Edits& edits) {
  const auto half = block.size() / 2;
  if (half > 1)
    edits.insert(edits.end(), {removal_of(std::span(block).first(half)),
                               removal_of(std::span(block).subspan(half))});
  for (const auto& statement : block) {
    edits.push_back(removal_of({&statement, 1}));
    for (std::size_t i = 0; i < statement.blocks.size(); ++i) {
      if (statement.blocks[i].empty()) continue;
      edits.push_back(on_statement(statement, [i](Statement& found) {
        return found.blocks.at(std::min(i, found.blocks.size() - 1));
      }));
    }
    for (std::size_t i = 0;
         statement.kind == Statement::Kind::selection && i < statement.blocks.size(); ++i) {
      edits.push_back(on_statement(statement, [i](Statement& found) {
        if (found.blocks.size() > std::max<std::size_t>(i, 1))
          found.blocks.erase(found.blocks.begin() + static_cast<std::ptrdiff_t>(i));
        return Block{found};
      }));
    }
  }
  for (const auto& statement : block) {
    for (const auto& inner : statement.blocks) add_statement_edits(inner, edits);
  }
}

// The nearest parts that have this shape.
void add_alike(const Expression& target, const Expression& within, Edits& edits) {
  for (const auto& part : within.operands) {
    same_shape(part.shape, target.shape) ? edits.push_back(replacement_of(target, part))
                                         : add_alike(target, part, edits);
  }
}

// What is stored to, or has its address taken, must stay a place.
void add_expression_edits(const Expression& expression, bool is_place, Edits& edits) {
  const bool is_either = expression.kind == Expression::Kind::either;
  if (!is_place) {
    add_alike(expression, expression, edits);
    for (const Bits value : {1, 0})
      edits.push_back(replacement_of(expression, constant(expression.shape, value)));
  } else if (is_either) {
    for (const std::size_t i : {1, 2})
      edits.push_back(replacement_of(expression, expression.operands[i]));
  }
  for (std::size_t i = 0; i < expression.operands.size(); ++i) {
    add_expression_edits(
        expression.operands[i],
        is_either ? i > 0 : is_place && expression.kind == Expression::Kind::swizzle, edits);
  }
}

// An output that is stored once takes a part of its value instead, with that part's type.
void add_output_edits(const Program& program, const Statement& statement, Edits& edits) {
  const auto& place = statement.expressions[0];
  if (place.kind != Expression::Kind::variable ||
      program.variables[place.value].space != Variable::Space::output ||
      uses_in(program.body)[place.value].mentions > 1)
    return;
  for (const auto& part : statement.expressions[1].operands) {
    edits.emplace_back([part, id = statement.id](Program& other) {
      for_each_statement(other.body, [&](Statement& found) {
        if (found.id != id) return;
        other.variables[found.expressions[0].value].shape = found.expressions[0].shape = part.shape;
        found.expressions[1] = part;
      });
    });
  }
}

// The next statement reads the value itself, in place of the variable that this one sets.
void add_forwarding(const Block& block, Edits& edits) {
  for (std::size_t i = 0; i < block.size(); ++i) {
    for (const auto& inner : block[i].blocks) add_forwarding(inner, edits);
    if (block[i].kind != Statement::Kind::assignment || !block[i].expressions[0].operands.empty())
      continue;
    const auto number = block[i].expressions[0].value;
    Edits steps{removal_of({&block[i], 1})};
    for (auto later = i + 1; later < block.size(); ++later) {
      const auto& reader = block[later];
      const bool sets_it = uses_in({&reader, 1})[number].is_written;
      if (sets_it && (reader.kind != Statement::Kind::assignment ||
                      !is_variable(reader.expressions[0], number) ||
                      uses_in(reader.expressions[1])[number].is_written))
        break;
      const std::span just_it(&reader, 1);
      for_each_expression(just_it, [&](const Expression& part) {
        if (is_variable(part, number) && (!sets_it || &part != reader.expressions.data()))
          steps.push_back(replacement_of(part, block[i].expressions[1]));
      });
      if (sets_it) break;
    }
    if (steps.size() == 1) continue;
    edits.emplace_back([steps](Program& program) {
      for (const auto& step : steps) step(program);
    });
  }
}

void change_inputs(Program& program,
                   const std::function<void(std::vector<Bits>&, const Shape&)>& change) {
  for (auto& inputs : program.launches) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (program.variables[i].space == Variable::Space::input)
        change(inputs[i], program.variables[i].shape);
    }
  }
}

void keep_only_dimension(Program& program, std::size_t kept) {
  if (kept >= program.dimensions) return;
  program.dimensions = 1;
  program.group = {program.group.at(kept), 1, 1};
  program.groups = {program.groups.at(kept), 1, 1};
  for_each_expression(program.body, [&](Expression& part) {
    if (part.kind != Expression::Kind::work_item) return;
    part = part.value == kept ? work_item(part.words.c_str(), 0)
                              : number(part.words.ends_with("_id") ? 0 : 1);
  });
}

void add_range_edits(const Program& program, Edits& edits) {
  for (std::size_t i = 0; i < program.dimensions; ++i)
    edits.emplace_back([i](Program& other) { keep_only_dimension(other, i); });
  edits.emplace_back([](Program& other) { other.groups = {1, 1, 1}; });
  for (std::size_t i = 0; i < program.dimensions; ++i) {
    for (const std::size_t size :
         {std::size_t{1}, std::size_t{2}, std::size_t{4}, program.group.at(i) / 2}) {
      if (size > 0)
        edits.emplace_back(
            [=](Program& other) { other.group.at(i) = std::min(other.group.at(i), size); });
    }
  }
  // The work-items that go wrong may be among the later ones.
  edits.emplace_back([](Program& other) {
    const auto before = other.items();
    auto& size = other.groups[0] > 1 ? other.groups[0] : other.group[0];
    size = (size + 1) / 2;
    change_inputs(other, [&](std::vector<Bits>& lanes, const Shape& shape) {
      const auto dropped = (before - other.items()) * shape.width % lanes.size();
      std::rotate(lanes.begin(), lanes.begin() + static_cast<std::ptrdiff_t>(dropped), lanes.end());
    });
  });
}

void count_up_inputs(Program& program) {
  change_inputs(program, [](std::vector<Bits>& lanes, const Shape& shape) {
    for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] = constant(shape, i % 100 + 1).value;
  });
}

bool has_stray_jump(const Block& block, bool may_exit, bool may_continue) {
  return std::any_of(block.begin(), block.end(), [&](const Statement& statement) {
    using Kind = Statement::Kind;
    if (statement.kind == Kind::exit_block) return !may_exit;
    if (statement.kind == Kind::next_turn) return !may_continue;
    const bool inherits = statement.kind != Kind::call;
    return std::any_of(statement.blocks.begin(), statement.blocks.end(), [&](const Block& inner) {
      return has_stray_jump(
          inner, statement.is_loop() || statement.kind == Kind::selection || (inherits && may_exit),
          statement.is_loop() || (inherits && may_continue));
    });
  });
}

}  // namespace

std::vector<Edit> edits_of(Program& program) {
  std::size_t last_id = 0;
  for_each_statement(program.body, [&](Statement& statement) { statement.id = ++last_id; });
  for_each_expression(program.body, [&](Expression& part) { part.id = ++last_id; });

  Edits edits;
  add_variable_edits(program, edits);
  add_statement_edits(program.body, edits);
  add_range_edits(program, edits);
  edits.emplace_back(tidy);
  for_each_statement(program.body, [&](const Statement& statement) {
    if (statement.kind == Statement::Kind::assignment) add_output_edits(program, statement, edits);
    for (std::size_t i = 0; i < statement.expressions.size(); ++i)
      add_expression_edits(statement.expressions[i], i == 0 && statement.stores(), edits);
  });
  add_forwarding(program.body, edits);
  edits.insert(edits.end(), {tidy, count_up_inputs});
  return edits;
}

std::size_t weight_of(const Program& program) {
  const auto is_large = [](Bits value, const Type& type) {
    return value != constant({type}, 0).value && value != constant({type}, 1).value;
  };
  std::size_t weight = program.dimensions + program.items();
  for_each_statement(program.body, [&](const Statement& statement) {
    weight += 24 + 8 * statement.blocks.size();
  });
  for_each_expression(program.body, [&](const Expression& part) {
    weight += part.kind != Expression::Kind::literal  ? 8
              : is_large(part.value, part.shape.type) ? 6
                                                      : 4;
  });
  bool has_large_inputs = false;
  for (const auto& use : uses_in(program.body)) {
    const auto& variable = program.variables[use.first];
    weight += variable.space == Variable::Space::member ? 12 : 8;
    if (variable.space != Variable::Space::input || variable.shape.type.is_float()) continue;
    const auto& lanes = program.launches.front()[use.first];
    has_large_inputs |=
        std::any_of(lanes.begin(), lanes.end(), [](Bits value) { return value > 100; });
  }
  return weight + (has_large_inputs ? 1 : 0);
}

bool is_well_formed(const Program& program) {
  const auto uses = uses_in(program.body);
  return !has_stray_jump(program.body, false, false) &&
         std::any_of(uses.begin(), uses.end(), [&](const auto& use) {
           return program.variables[use.first].space == Variable::Space::output;
         });
}

}  // namespace clprobe::fuzz
