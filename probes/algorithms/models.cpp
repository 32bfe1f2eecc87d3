#include "models.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace clprobe::probes::algorithms::models {
namespace {

Numbers in_pieces(const Numbers& in, std::size_t length,
                  const std::function<void(Numbers&)>& change) {
  Numbers all;
  for (std::size_t first = 0; first < in.size(); first += length) {
    Numbers piece(in.data() + first, in.data() + first + length);
    change(piece);
    all.insert(all.end(), piece.begin(), piece.end());
  }
  return all;
}

std::size_t turns(std::size_t width, const Spelling& spelling) {
  return spelling.has("repeated") ? width / 10 : 1;
}

template <class Word>
std::int64_t hash_of(Word seed, std::size_t rounds) {
  auto w = tabulate<Word>(8, [&](std::size_t i) { return seed * (2 * i + 1); });
  Word a = 0x243F6A88;
  Word b = w[1];
  Word c = w[2];
  for (std::size_t i = 0; i < rounds; ++i) {
    const Word x = ((a & b) | (~a & c)) + w[i % 8];
    c = std::exchange(b, a);
    a += std::rotl(x, static_cast<int>(i % 31 + 1));
    w[(i + 3) % 8] ^= a;
  }
  return static_cast<std::int64_t>(a);
}

}  // namespace

Numbers sum(const Numbers& in, std::size_t width, const Spelling& spelling) {
  return in_pieces(in, width, [&](Numbers& group) {
    group.assign(spelling.has("all") ? width : 1, std::reduce(group.begin(), group.end()));
  });
}

Numbers maximum(const Numbers& in, std::size_t width, const Spelling& /*spelling*/) {
  return in_pieces(in, 2 * width, [](Numbers& group) {
    group = {*std::max_element(group.begin(), group.end() - 3)};
  });
}

Numbers inclusive_sums(const Numbers& in, std::size_t width, const Spelling& /*spelling*/) {
  return in_pieces(in, width, [](Numbers& group) {
    std::partial_sum(group.begin(), group.end(), group.begin());
  });
}

Numbers exclusive_sums(const Numbers& in, std::size_t width, const Spelling& spelling) {
  const auto sums = inclusive_sums(in, width, spelling);
  return tabulate<std::int64_t>(in.size(), [&](std::size_t i) { return sums[i] - in[i]; });
}

Numbers sorted(const Numbers& in, std::size_t width, const Spelling& /*spelling*/) {
  return in_pieces(in, width, [](Numbers& group) { std::sort(group.begin(), group.end()); });
}

Numbers permuted(const Numbers& in, std::size_t width, const Spelling& spelling) {
  return in_pieces(in, width, [&](Numbers& group) {
    for (auto turn = turns(width, spelling); turn > 0; --turn) {
      const auto before = group;
      for (std::size_t me = 0; me < width; ++me) {
        const auto other = spelling.has("rotated")   ? (me + 1) % width
                           : spelling.has("swapped") ? me ^ 1U
                                                     : width - 1 - me;
        spelling.has("scatter") ? group[other] = before[me] : group[me] = before[other];
      }
    }
  });
}

Numbers transposed(const Numbers& in, std::size_t width, const Spelling& /*spelling*/) {
  const auto side = 2 * width;
  return tabulate<std::int64_t>(in.size(),
                                [&](std::size_t i) { return in[i % side * side + i / side]; });
}

Numbers squared(const Numbers& in, std::size_t width, const Spelling& /*spelling*/) {
  const auto side = 2 * width;
  return tabulate<std::int64_t>(in.size(), [&](std::size_t i) {
    std::int64_t total = 0;
    for (std::size_t k = 0; k < side; ++k)
      total += in[i / side * side + k] * in[k * side + i % side];
    return total;
  });
}

Numbers smoothed(const Numbers& in, std::size_t width, const Spelling& spelling) {
  auto padded = in;
  padded.insert(padded.begin(), 0);
  padded.push_back(0);
  Numbers all;
  for (std::size_t first = 0; first < in.size(); first += width) {
    Numbers tile(padded.data() + first, padded.data() + first + width + 2);
    for (auto turn = turns(width, spelling); turn > 0; --turn) {
      const auto old = tile;
      for (std::size_t i = 1; i <= width; ++i) tile[i] = old[i - 1] - old[i] + old[i + 1];
    }
    all.insert(all.end(), tile.begin() + 1, tile.end() - 1);
  }
  return all;
}

Numbers histogram(const Numbers& in, std::size_t width, const Spelling& /*spelling*/) {
  return in_pieces(in, 2 * width, [](Numbers& group) {
    for (const auto value : std::exchange(group, Numbers(8))) ++group[value % 8];
  });
}

Numbers compacted(const Numbers& in, std::size_t width, const Spelling& /*spelling*/) {
  return in_pieces(in, width, [](Numbers& group) {
    const auto all = group;
    std::copy_if(all.begin(), all.end(), group.begin(), [](auto value) { return value > 50; });
  });
}

Numbers substituted(const Numbers& in, std::size_t width, const Spelling& /*spelling*/) {
  return in_pieces(in, width, [&](Numbers& group) {
    for (std::size_t pivot = 0; pivot < width; ++pivot) {
      for (auto me = pivot + 1; me < width; ++me) group[me] = group[pivot] - group[me];
    }
  });
}

Numbers butterflies(const Numbers& in, std::size_t width, const Spelling& spelling) {
  auto pairs = in;
  const auto step = [&] {
    for (std::size_t a = 0; a < pairs.size(); a += 2) {
      const auto product = in[spelling.has("shared-factor") ? 0 : a / 2] * pairs[a + 1];
      pairs[a + 1] = pairs[a] - product;
      pairs[a] += product;
    }
  };
  for (auto turn = spelling.has("repeated") ? 2 + width / 100 : 1; turn > 0; --turn) {
    step();
    for (std::size_t a = 0; a < pairs.size() && spelling.has("exchanged"); a += 4)
      std::swap(pairs[a], pairs[a + 2]);
  }
  step();
  return pairs;
}

Numbers hashes(const Numbers& in, std::size_t width, const Spelling& spelling) {
  return tabulate<std::int64_t>(in.size(), [&](std::size_t i) {
    return spelling.has("ulong") ? hash_of(static_cast<cl_ulong>(in[i]), width)
                                 : hash_of(static_cast<cl_uint>(in[i]), width);
  });
}

Numbers products(const Numbers& in, std::size_t /*width*/, const Spelling& /*spelling*/) {
  return in_pieces(in, 4, [](Numbers& limbs) {
    const std::uint64_t factor = limbs[0] + 1;
    std::uint64_t total = 0;
    for (auto& limb : limbs) {
      total = limb * factor + (total >> 32U);
      limb = static_cast<cl_uint>(total);
    }
  });
}

Numbers bounded(const Numbers& in, std::size_t width, const Spelling& /*spelling*/) {
  return tabulate<std::int64_t>(
      in.size(), [&](std::size_t i) { return i < width + 5 ? 3 * in[i] + 1 : in[i]; });
}

Numbers guarded(const Numbers& in, std::size_t width, const Spelling& spelling) {
  return in_pieces(in, width, [&](Numbers& group) {
    for (auto turn = turns(width, spelling); turn > 0; --turn) {
      const auto tile = group;
      for (std::size_t me = 0; me < width; ++me) group[me] = tile[width - 1 - me] - tile[me] + 1;
    }
  });
}

Numbers counted(const Numbers& in, std::size_t width, const Spelling& spelling) {
  return tabulate<std::int64_t>(in.size(), [&](std::size_t i) {
    auto value = in[i];
    std::size_t last = spelling.has("data-length") ? in[i] : i % width;
    if (spelling.has("even")) last = std::min(last, width - 1);
    for (std::size_t turn = 0; turn <= last; ++turn)
      value = spelling.has("private") ? 3 * value % 1000 : value + 1;
    return value;
  });
}

Numbers reversed(const Numbers& in, std::size_t width, const Spelling& /*spelling*/) {
  return in_pieces(in, width, [](Numbers& group) { std::reverse(group.begin(), group.end()); });
}

}  // namespace clprobe::probes::algorithms::models
