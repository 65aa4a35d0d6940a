package dev.kiln.cuda;

import org.bytedeco.cuda.cudart.CUDA_KERNEL_NODE_PARAMS_v2;
import org.bytedeco.cuda.cudart.CUgraphExec_st;
import org.bytedeco.cuda.cudart.CUgraphNode_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.Pointer;

/** The preset's two calls that replay a graph, made with one thread's reused pointers so that they allocate nothing. */
final class PresetReplay {
    private static final ThreadLocal<PresetReplay> POINTERS = ThreadLocal.withInitial(PresetReplay::new);

    private final Instance instance = new Instance();
    private final Node node = new Node();
    private final Parameters parameters = new Parameters();
    private final PresetBinding.StreamHandle stream = new PresetBinding.StreamHandle();

    private PresetReplay() {}

    static int launch(long instance, long stream) {
        PresetReplay reused = POINTERS.get();
        return cudart.cuGraphLaunch(reused.instance.at(instance), reused.stream.at(stream));
    }

    static int setLaunch(long instance, long node, long parameters) {
        PresetReplay reused = POINTERS.get();
        return cudart.cuGraphExecKernelNodeSetParams(
                reused.instance.at(instance), reused.node.at(node), reused.parameters.at(parameters));
    }

    private static final class Instance extends CUgraphExec_st {
        Instance at(long value) {
            address = value;
            return this;
        }
    }

    private static final class Node extends CUgraphNode_st {
        Node at(long value) {
            address = value;
            return this;
        }
    }

    private static final class Parameters extends CUDA_KERNEL_NODE_PARAMS_v2 {
        Parameters() {
            super((Pointer) null); // The plain constructor allocates a struct.
        }

        Parameters at(long value) {
            address = value;
            return this;
        }
    }
}
