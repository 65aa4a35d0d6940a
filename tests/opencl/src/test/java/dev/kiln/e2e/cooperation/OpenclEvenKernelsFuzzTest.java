package dev.kiln.e2e.cooperation;

class OpenclEvenKernelsFuzzTest extends OpenclRandomKernels {
    @Override
    int parity() {
        return 0;
    }
}
