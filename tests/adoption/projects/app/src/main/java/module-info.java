module com.example {
    requires dev.kiln;
}
