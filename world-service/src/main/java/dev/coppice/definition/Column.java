package dev.coppice.definition;

/** What a table's column can hold. */
enum Column {
    MESH("mesh"),
    X("x"),
    Y("y"),
    Z("z"),
    YAW("yaw"),
    PITCH("pitch"),
    ROLL("roll"),
    SCALE("scale"),
    SCALE_X("scaleX"),
    SCALE_Y("scaleY"),
    SCALE_Z("scaleZ"),
    KEY("key"),
    TRANSFORM("transform"),
    LOCATION("location"),
    ROTATION("rotation"),
    SCALE_3D("scale3D");

    /** Its key under {@code columns}, and its heading unless that gives another. */
    final String key;

    Column(String key) {
        this.key = key;
    }

    boolean holdsStructs() {
        return this == TRANSFORM || this == LOCATION || this == ROTATION || this == SCALE_3D;
    }
}
