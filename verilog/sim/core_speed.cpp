// Clocks core_speed.v for the given number of cycles. Prints the processor seconds and the digest.

#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "Vcore_speed.h"

int main(int, char** arguments) {
    Vcore_speed bench;
    const clock_t start = clock();
    for (long cycles = std::atol(arguments[1]); cycles > 0; cycles--) {
        for (bool level : {false, true}) {
            bench.clk_i = level;
            bench.eval();
        }
    }
    std::printf("%f %08X\n", double(clock() - start) / CLOCKS_PER_SEC, bench.digest_o);
}
