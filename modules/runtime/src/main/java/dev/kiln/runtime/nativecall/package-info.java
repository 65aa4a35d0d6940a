/**
 * What the GPU vendors' C drivers have in common. Their functions differ in name and little else, so the calls are
 * written once, here, and each plug-in adds its names and its exceptions to the rule.
 */
package dev.kiln.runtime.nativecall;
