package dev.kiln.target;

/** Sees the code at a {@link Stage}. It is called on a compiler thread, for several targets at once. */
@FunctionalInterface
public interface StageListener {
    /** Receives the code as text. An exception thrown here fails the compile. */
    void onStage(Stage stage, TargetAttribute target, String text);
}
