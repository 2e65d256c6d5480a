"""Playing games towards rare positions, and sharing the work among the laws."""
