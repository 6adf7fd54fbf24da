import type { Header, Tile } from "gauspcc";
import {
  AppBase,
  AppOptions,
  CameraComponentSystem,
  Color,
  Entity,
  GSPLATDATA_LARGE,
  GSplatComponentSystem,
  type GSplatResource,
  MeshInstance,
  RenderComponentSystem,
  type ShaderMaterial,
  TONEMAP_NONE,
  Vec3,
  WebglGraphicsDevice,
} from "playcanvas";
import { Extent, positionsOf, type Triple } from "./extent.ts";
import { Orbit } from "./orbit.ts";
import { pointMaterial, pointMesh } from "./points.ts";
import { splatResource } from "./splats.ts";

/** The camera's position, its target, its up vector, and its vertical angle in degrees. */
export type View = [...Triple, ...Triple, ...Triple, number];

/** Whether a camera can stand so. From any other numbers, no move would bring the scene back. */
export function isView(numbers: number[]): numbers is View {
  if (numbers.length !== 10 || !numbers.every(Number.isFinite)) return false;
  const [position, target, up] = [0, 3, 6].map((first) => new Vec3().fromArray(numbers, first));
  const right = new Vec3().cross(target.sub(position), up);
  return right.length() > 0 && numbers[9] > 0 && numbers[9] < 180;
}

const DEFAULT_FIELD_OF_VIEW = 50;

/** What is on show. */
interface Exhibit {
  header: Header;
  extent: Extent;
  root: Entity;
  resources: GSplatResource[];
  material: ShaderMaterial;
  /** Taken from every position, so that a georeferenced cloud survives float32. */
  origin?: Vec3;
  /** Until someone chooses a view, the camera keeps the tiles so far in sight. */
  viewChosen: boolean;
}

/** Draws a file's tiles with PlayCanvas, only when something has changed. */
export class Stage {
  #app: AppBase;
  #camera: Entity;
  #orbit: Orbit;
  #upAxis = new Vec3();
  #exhibit?: Exhibit;
  #onMove: (view: View) => void;

  constructor(canvas: HTMLCanvasElement, onMove: (view: View) => void) {
    this.#onMove = onMove;
    const options = new AppOptions();
    options.graphicsDevice = new WebglGraphicsDevice(canvas, { antialias: false, alpha: false });
    options.componentSystems = [
      CameraComponentSystem,
      RenderComponentSystem,
      GSplatComponentSystem,
    ];
    const app = new AppBase(canvas);
    this.#app = app;
    app.init(options);
    app.autoRender = false;
    app.systems.gsplat?.on("frame:request", () => this.#redraw());
    // By default PlayCanvas rounds splats further and drops small ones, which would hide what
    // the codec kept.
    Object.assign(app.scene.gsplat, {
      dataFormat: GSPLATDATA_LARGE,
      minPixelSize: 0,
      colorUpdateAngle: 2,
      antiAliasFilterSize: 0.3,
    });
    this.#camera = new Entity();
    this.#camera.addComponent("camera", { clearColor: Color.BLACK, toneMapping: TONEMAP_NONE });
    app.root.addChild(this.#camera);

    this.#orbit = new Orbit(canvas, () => {
      if (this.#exhibit) this.#exhibit.viewChosen = true;
      this.#aim();
      this.#tellView();
    });
    new ResizeObserver(() => {
      const ratio = Math.min(devicePixelRatio, 2);
      app.graphicsDevice.setResolution(
        Math.ceil(canvas.clientWidth * ratio),
        Math.ceil(canvas.clientHeight * ratio),
      );
      this.#redraw();
    }).observe(canvas);
    app.start();
  }

  clear(): void {
    this.#exhibit?.root.destroy();
    this.#exhibit?.material.destroy();
    for (const resource of this.#exhibit?.resources ?? []) resource.destroy();
    this.#exhibit = undefined;
    this.#redraw();
  }

  begin(header: Header, view?: View): void {
    const root = new Entity();
    this.#app.root.addChild(root);
    const [extent, material] = [new Extent(header), pointMaterial(header)];
    this.#exhibit = { header, extent, root, resources: [], material, viewChosen: !!view };
    this.#orbit.fieldOfView = view?.[9] ?? DEFAULT_FIELD_OF_VIEW;
    if (!view) return;
    this.#orbit.position.fromArray(view);
    this.#orbit.target.fromArray(view, 3);
    this.#orbit.up.fromArray(view, 6).normalize();
  }

  add(tile: Tile): void {
    const exhibit = this.#exhibit as Exhibit;
    const { header, extent } = exhibit;
    extent.add(tile);
    exhibit.origin ??= extent.centre();
    const origin = exhibit.origin.toArray();
    const positions = positionsOf(tile).map((values, axis) => {
      const relative = new Float32Array(tile.rows);
      for (let row = 0; row < tile.rows; ++row) relative[row] = Number(values[row]) - origin[axis];
      return relative;
    });

    const device = this.#app.graphicsDevice;
    const entity = new Entity();
    if (header.kind === "splats") {
      const resource = splatResource(device, header, tile, positions);
      exhibit.resources.push(resource);
      entity.addComponent("gsplat", { resource });
    } else {
      const points = new MeshInstance(pointMesh(device, header, tile, positions), exhibit.material);
      points.cull = false;
      entity.addComponent("render", { meshInstances: [points] });
    }
    exhibit.root.addChild(entity);
    this.#fit();
  }

  setUp(up: Triple): void {
    this.#upAxis.fromArray(up);
    if (this.#exhibit) this.#exhibit.viewChosen = false;
    this.#fit();
    if (this.#exhibit?.origin) this.#tellView();
  }

  #tellView(): void {
    const { position, target, up, fieldOfView } = this.#orbit;
    this.#onMove([...[position, target, up].flatMap((v) => v.toArray()), fieldOfView] as View);
  }

  #fit(): void {
    if (!this.#exhibit?.origin) return;
    const { header, extent, material, origin, viewChosen } = this.#exhibit;
    if (!viewChosen) {
      const { width, height } = this.#app.graphicsDevice;
      const whole = (2.6 * extent.radius(0.9)) / Math.min(width / height, 1);
      const distance = extent.distanceInside() ?? whole;
      this.#orbit.frame(extent.centre(), extent.levelled(this.#upAxis), distance);
    }
    const { up } = this.#orbit;
    const [low, high] = extent.heights(up);
    const ramp = [...up.toArray(), up.dot(origin) - low].map((term) => term / (high - low || 1));
    material.setParameter("height", ramp);
    material.setParameter(
      "pointSize",
      (header.rows < 200_000 ? 2 : 1) * Math.min(devicePixelRatio, 2),
    );
    this.#aim();
  }

  #aim(): void {
    const { position, target, up, distance, fieldOfView } = this.#orbit;
    const origin = this.#exhibit?.origin ?? Vec3.ZERO;
    this.#camera.setPosition(new Vec3().sub2(position, origin));
    this.#camera.lookAt(new Vec3().sub2(target, origin), up);
    Object.assign(this.#camera.camera ?? {}, {
      fov: fieldOfView,
      nearClip: distance / 50,
      farClip: distance * 1e4,
    });
    this.#redraw();
  }

  #redraw(): void {
    this.#app.renderNextFrame = true;
  }
}
