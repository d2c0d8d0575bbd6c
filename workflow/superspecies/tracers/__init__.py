"""What a tracer set is: classes, bins, phases and units."""
