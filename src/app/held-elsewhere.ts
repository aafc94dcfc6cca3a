import { Blocked } from '../model/errors';

/** The ticket is free in this copy of the map, but is claimed or finished in another. Nothing was written. */
export class HeldElsewhere extends Blocked {}
