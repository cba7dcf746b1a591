// Writes each recorded session into the current folder, for the fuzzer to start from.

#include "vectors.hpp"

int main() {
    for (const auto& session : sessionFiles()) std::ofstream(session.stem(), std::ios::binary) << fuzzInputOf(session);
}
