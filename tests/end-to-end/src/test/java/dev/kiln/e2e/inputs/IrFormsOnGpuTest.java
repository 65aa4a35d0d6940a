package dev.kiln.e2e.inputs;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.testing.Needs;
import org.junit.jupiter.api.Tag;

@Tag("gpu")
class IrFormsOnGpuTest extends IrForms {
    @Override
    Device open() {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        return Kiln.device("cuda");
    }
}
