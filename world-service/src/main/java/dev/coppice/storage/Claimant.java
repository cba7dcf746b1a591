package dev.coppice.storage;

/** Who takes worlds from a store. */
public interface Claimant {
    /** A service that runs alone, and takes a world from whoever has it. */
    Claimant ALONE = new Claimant() {
        @Override
        public String owner() {
            return "alone";
        }

        @Override
        public boolean mayTake(WorldRow row) {
            return true;
        }
    };

    /** What is written in the row of each world that it takes. */
    String owner();

    /** Asked while the row is locked. */
    boolean mayTake(WorldRow row);
}
