// direct3d 9|11|gdi FRAMES [crash]: a Windows program that shows orange frames, the blue of each a
// little stronger than the last's. With 11, a textured triangle lies in the middle. It prints the
// letters that are typed, and where it is clicked.
#ifdef _WIN32
#define COBJMACROS
#define INITGUID
#include <d3d11.h>
#include <d3d9.h>
#include <d3dcompiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kWidth = 320, kHeight = 240 };

static int draw_9(HWND window, int blue) {
  static IDirect3DDevice9* device;
  D3DPRESENT_PARAMETERS wanted = {.SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE};
  if (!device &&
      FAILED(IDirect3D9_CreateDevice(Direct3DCreate9(D3D_SDK_VERSION), 0, D3DDEVTYPE_HAL, window,
                                     D3DCREATE_SOFTWARE_VERTEXPROCESSING, &wanted, &device)))
    return 0;
  IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET, D3DCOLOR_XRGB(255, 128, blue), 1, 0);
  return SUCCEEDED(IDirect3DDevice9_Present(device, NULL, NULL, NULL, NULL));
}

struct Code {
  const void* bytes;
  size_t size;
};

static struct Code compiled(const char* entry, const char* profile) {
  static const char kSource[] =
      "Texture2D picture; SamplerState how;"
      "float4 place(float2 corner : CORNER) : SV_Position { return float4(corner, 0, 1); }"
      "float4 paint(float4 at : SV_Position) : SV_Target { return picture.Sample(how, at.xy / "
      "300); }";
  ID3DBlob* code = NULL;
  if (FAILED(D3DCompile(kSource, strlen(kSource), NULL, NULL, NULL, entry, profile, 0, 0, &code,
                        NULL)))
    exit(4);
  return (struct Code){ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code)};
}

static void set_up_triangle(ID3D11Device* device, ID3D11DeviceContext* context) {
  static const float kCorners[] = {-0.6F, -0.6F, 0, 0.6F, 0.6F, -0.6F};
  static const UINT kTexels[] = {0xFF00FF00, 0xFFFF0000, 0xFFFFFF00, 0xFF004000};
  const struct Code place = compiled("place", "vs_4_0");
  const struct Code paint = compiled("paint", "ps_4_0");
  ID3D11VertexShader* placer;
  ID3D11PixelShader* painter;
  ID3D11InputLayout* layout;
  ID3D11Buffer* corners;
  ID3D11Texture2D* texture;
  ID3D11ShaderResourceView* view;
  ID3D11Device_CreateVertexShader(device, place.bytes, place.size, NULL, &placer);
  ID3D11Device_CreatePixelShader(device, paint.bytes, paint.size, NULL, &painter);
  const D3D11_INPUT_ELEMENT_DESC corner = {"CORNER", 0, DXGI_FORMAT_R32G32_FLOAT};
  ID3D11Device_CreateInputLayout(device, &corner, 1, place.bytes, place.size, &layout);
  const D3D11_BUFFER_DESC buffer = {sizeof kCorners, .BindFlags = D3D11_BIND_VERTEX_BUFFER};
  ID3D11Device_CreateBuffer(device, &buffer, &(D3D11_SUBRESOURCE_DATA){kCorners}, &corners);
  const D3D11_TEXTURE2D_DESC square = {
      2, 2, 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM, {1}, .BindFlags = D3D11_BIND_SHADER_RESOURCE};
  const D3D11_SUBRESOURCE_DATA texels = {kTexels, 2 * sizeof *kTexels};
  ID3D11Device_CreateTexture2D(device, &square, &texels, &texture);
  ID3D11Device_CreateShaderResourceView(device, (ID3D11Resource*)texture, NULL, &view);
  const D3D11_VIEWPORT whole = {0, 0, kWidth, kHeight, 0, 1};
  ID3D11DeviceContext_RSSetViewports(context, 1, &whole);
  ID3D11DeviceContext_IASetInputLayout(context, layout);
  ID3D11DeviceContext_IASetVertexBuffers(context, 0, 1, &corners, &(UINT){2 * sizeof *kCorners},
                                         &(UINT){0});
  ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  ID3D11DeviceContext_VSSetShader(context, placer, NULL, 0);
  ID3D11DeviceContext_PSSetShader(context, painter, NULL, 0);
  ID3D11DeviceContext_PSSetShaderResources(context, 0, 1, &view);
  ID3D11DepthStencilState* as_a_hud;
  const D3D11_DEPTH_STENCIL_DESC no_test = {.DepthEnable = FALSE};
  ID3D11Device_CreateDepthStencilState(device, &no_test, &as_a_hud);
  ID3D11DeviceContext_OMSetDepthStencilState(context, as_a_hud, 0);
}

static int draw_11(HWND window, int blue) {
  static IDXGISwapChain* chain;
  static ID3D11DeviceContext* context;
  static ID3D11RenderTargetView* target;
  if (!chain) {
    const DXGI_SWAP_CHAIN_DESC wanted = {{kWidth, kHeight, .Format = DXGI_FORMAT_R8G8B8A8_UNORM},
                                         {1},
                                         DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                         1,
                                         window,
                                         TRUE};
    ID3D11Device* device = NULL;
    ID3D11Resource* buffer = NULL;
    if (FAILED(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0,
                                             D3D11_SDK_VERSION, &wanted, &chain, &device, NULL,
                                             &context)))
      return 0;
    IDXGISwapChain_GetBuffer(chain, 0, &IID_ID3D11Resource, (void**)&buffer);
    ID3D11Device_CreateRenderTargetView(device, buffer, NULL, &target);
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &target, NULL);
    set_up_triangle(device, context);
  }
  ID3D11DeviceContext_ClearRenderTargetView(context, target,
                                            ((float[]){1, 128 / 255.F, blue / 255.F, 1}));
  ID3D11DeviceContext_Draw(context, 3, 0);
  return SUCCEEDED(IDXGISwapChain_Present(chain, 0, 0));
}

static int draw_gdi(HWND window, int blue) {
  HDC surface = GetDC(window);
  HBRUSH brush = CreateSolidBrush(RGB(255, 128, blue));
  FillRect(surface, &(RECT){0, 0, kWidth, kHeight}, brush);
  DeleteObject(brush);
  return ReleaseDC(window, surface);
}

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  RegisterClassA(&(WNDCLASSA){.lpfnWndProc = DefWindowProcA, .lpszClassName = "game"});
  HWND window = CreateWindowA("game", "Game", WS_POPUP | WS_VISIBLE, 0, 0, kWidth, kHeight, NULL,
                              NULL, NULL, NULL);
  int (*draw)(HWND, int) = strcmp(argv[1], "9") == 0    ? draw_9
                           : strcmp(argv[1], "11") == 0 ? draw_11
                                                        : draw_gdi;
  for (int frame = 0; frame < atoi(argv[2]); ++frame) {
    if (!draw(window, frame % 256)) return 3;
    for (MSG message; PeekMessageA(&message, NULL, 0, 0, PM_REMOVE);) {
      if (message.message == WM_CHAR) printf("text %c;", (char)message.wParam);
      if (message.message == WM_LBUTTONDOWN)
        printf("click %d %d;", LOWORD(message.lParam), HIWORD(message.lParam));
      fflush(stdout);
      TranslateMessage(&message);
      DispatchMessageA(&message);
    }
    Sleep(34);
  }
  if (argc > 3) RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, NULL);
  return 0;
}
#endif
