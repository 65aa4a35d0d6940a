package dev.kiln.e2e.cooperation;

class OpenclOddKernelsFuzzTest extends OpenclRandomKernels {
    @Override
    int parity() {
        return 1;
    }
}
