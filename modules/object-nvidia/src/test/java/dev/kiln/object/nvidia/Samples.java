package dev.kiln.object.nvidia;

import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** PTX, and what NVIDIA's tools make of it in a folder. */
record Samples(Path folder) {
    static final String PTX = """
            // A brace in a comment: {
            .version 8.1
            .target sm_75
            .address_size 64
            .global .align 4 .b8 table[4] = {1, 2, 3, 4};
            .shared .align 8 .b8 common[64];
            .extern .shared .align 16 .b8 dynamic[];
            .func (.param .b32 result) helper(.param .b32 index)
            {
              .reg .b32 %r<4>;
              ld.param.b32 %r1, [index];
              mov.u32 %r2, common;
              add.s32 %r2, %r2, %r1;
              ld.volatile.shared.b32 %r3, [%r2];
              st.param.b32 [result], %r3;
              ret;
            }
            .visible .entry mixed(.param .u8 a, .param .align 16 .b8 b[32], .param .u64 .ptr.global.align 1 c,
                .param .f64 d, .param .u16 e, .param .u32 f, .param .u64 g)
            .maxntid 32, 8
            {
              .reg .b32 %r<4>;
              .shared .align 4 .f32 tile[10][10];
              .local .align 4 .b8 stack[48];
              ld.param.u32 %r1, [f];
              mov.u32 %r2, tile;
              add.s32 %r2, %r2, %r1;
              mov.u32 %r3, stack;
              add.s32 %r3, %r3, %r1;
              st.local.b32 [stack], %r1;
              ld.local.b32 %r1, [%r3];
              st.volatile.shared.b32 [%r2], %r1; /* } */
              ret;
            }
            .entry _ZN2ns5largeE3Big(.param .align 4 .b8 big[4800], .param .u32 n) .reqntid 128
            {
              .reg .b32 %r<3>;
              ld.param.u32 %r1, [n];
              { call (%r2), helper, (%r1); }
              st.volatile.shared.b32 [dynamic], %r2;
              ret;
            }
            .visible .entry none() { ret; }
            .file 1 "a } in a name.cu"
            """;

    static Run tool(String name, Object... arguments) {
        List<Object> command = new ArrayList<>(List.of(arguments));
        command.addFirst(Needs.cudaToolkit().resolve("bin").resolve(name));
        Run run = Run.of(Map.of(), command);
        run.output();
        return run;
    }

    Path ptx() throws IOException {
        return Files.writeString(folder.resolve("sample.ptx"), PTX);
    }

    Path cubin(String chip) throws IOException {
        Path cubin = folder.resolve(chip + ".cubin");
        tool("ptxas", "-arch", chip, ptx(), "-o", cubin);
        return cubin;
    }

    /** Packs a cubin for each chip, and the PTX. */
    byte[] fatbin(List<String> flags, String... chips) throws IOException {
        List<Object> arguments = new ArrayList<>(flags);
        for (String chip : chips) {
            arguments.add("--image3=kind=elf,sm=" + chip.substring(3) + ",file=" + cubin(chip));
        }
        Path fatbin = folder.resolve("sample.fatbin");
        arguments.addAll(List.of("--image3=kind=ptx,sm=75,file=" + ptx(), "-64", "--create", fatbin));
        tool("fatbinary", arguments.toArray());
        return Files.readAllBytes(fatbin);
    }
}
