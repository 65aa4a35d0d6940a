package dev.kiln.llvm.converge;

import java.util.List;

/**
 * What a target's threads cannot be trusted to do by themselves.
 *
 * @param barriersNeedEveryThread no thread of a block may skip a barrier, even by returning
 * @param lanesRunInStep a lane makes no progress while others of its subgroup are on another path
 * @param intrinsics the groups of the back end's own intrinsics, any of which may tell threads apart
 */
public record Hardware(boolean barriersNeedEveryThread, boolean lanesRunInStep, List<String> intrinsics) {}
